//go:build cluster

package cluster

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/auditsuite"
)

func TestTheAuditLogModerationAndDeletingAWorkspaceAcrossProcesses(t *testing.T) {
	t.Parallel()
	stack := Fresh(t)
	api, first, second := stack.Prepare(t, "api", "--outbound-allow=127.0.0.0/8"), stack.Prepare(t, "redirector"), stack.Prepare(t, "redirector")
	StartTogether(t, api, first, second, stack.Prepare(t, "collector"))
	key := api.Client
	key.LinksURL = first.LinksURL
	auditsuite.Log(t, key)
	auditsuite.Moderation(t, key)
	auditsuite.Deletion(t, key, first.Client, second.Client)
}
