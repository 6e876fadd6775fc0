package app

import "github.com/hoptrail/hoptrail/internal/ingest/freshness"

// proxyWarnings returns a warning if this process's redirector has met an undeclared proxy.
func (n *node) proxyWarnings() []freshness.Warning {
	proxy, found := n.proxyWatch.Found()
	if !found {
		return nil
	}
	return []freshness.Warning{{Code: "undeclared_proxy", Message: proxy.Advice(), Address: proxy.Addr.String()}}
}
