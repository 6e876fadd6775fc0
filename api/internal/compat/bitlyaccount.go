package compat

import (
	"net/http"
	"path"

	"github.com/gin-gonic/gin"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// bitlyUser describes the key, which clients ask for to check it and to learn their group.
func (c *call) bitlyUser() (int, gin.H, error) {
	w, err := c.router.Accounts.Workspace(c.ctx, c.actor)
	created := w.CreatedAt.UTC().Format(bitlyTime)
	return http.StatusOK, gin.H{
		"login": "key_" + rest.ID(c.actor.Key), "name": c.actor.Name, "default_group_guid": rest.ID(w.ID), "emails": []gin.H{},
		"created": created, "modified": created, "is_active": true, "is_sso_user": false, "is_2fa_enabled": false,
	}, err
}

func (c *call) bitlyGroups() (int, gin.H, error) {
	group, err := c.group()
	return http.StatusOK, gin.H{"groups": []gin.H{group}}, err
}

func (c *call) bitlyGroup() (int, gin.H, error) {
	if path.Base(c.request.URL.Path) != rest.ID(c.actor.Workspace) {
		return 0, nil, fault.Missing("group")
	}
	group, err := c.group()
	return http.StatusOK, group, err
}

// group is the key's workspace. Its bsds, Bitly's "branded short domains", are the registered domains.
func (c *call) group() (gin.H, error) {
	w, err := c.router.Accounts.Workspace(c.ctx, c.actor)
	hosts := []string{}
	for _, d := range c.directory.Domains(w.ID) {
		if d.ID != link.DefaultDomain {
			hosts = append(hosts, d.Host)
		}
	}
	role := "member"
	if c.actor.Require(account.Owners) == nil {
		role = "org-admin"
	}
	id, created := rest.ID(w.ID), w.CreatedAt.UTC().Format(bitlyTime)
	return gin.H{
		"guid": id, "organization_guid": id, "name": w.Name, "bsds": hosts, "role": role,
		"created": created, "modified": created, "is_active": true, "references": gin.H{},
	}, err
}

// BitlyNotFound answers for a path under /v4 that has no route.
func BitlyNotFound(c *gin.Context) {
	c.JSON(http.StatusNotFound, bitlyRefusal(rest.StatusProblem(http.StatusNotFound, "Hoptrail does not serve this part of Bitly's API.")))
}
