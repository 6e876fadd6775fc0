package single

// accessRow is one request, and the status that each caller must get.
//
// The ids in a request are those of the first workspace. The outsider owns another workspace and calls in that one, so
// a request that names no id succeeds there, and one that names an id finds nothing.
type accessRow struct {
	request, body string
	// An editor's status is checked only where it is a refusal, since the request would otherwise change things.
	stranger, viewer, readOnlyKey, report, outsider, editor int
}

const allowed = 0

// accessTable is spelled out, and not derived from the routes' own declarations, so that a wrong declaration shows.
var accessTable = []accessRow{
	// request, body, stranger, viewer, read-only key, report, outsider, editor
	{"GET /links", "", 401, 200, 200, 403, 200, allowed},
	{"POST /links", `{"url":"https://example.com/new"}`, 401, 403, 403, 403, 201, allowed},
	{"POST /links", `{"url":"https://example.com/new","domain":"private.example"}`, 401, 403, 403, 403, 422, allowed},
	{"POST /links/batch", `{"links":[{"url":"https://example.com/batch"}]}`, 401, 403, 403, 403, 200, allowed},
	{"POST /links/bulk", `{"ids":["$link"],"action":"delete"}`, 401, 403, 403, 403, 404, allowed},
	{"POST /links/bulk", `{"ids":["$deleted"],"action":"purge"}`, 401, 403, 403, 403, 404, allowed},
	{"GET /links/$link", "", 401, 200, 200, 403, 404, allowed},
	{"PATCH /links/$link", `{"url":"https://example.com/changed"}`, 401, 403, 403, 403, 404, allowed},
	{"DELETE /links/$link", "", 401, 403, 403, 403, 404, allowed},
	{"DELETE /links/$link?purge=true", "", 401, 403, 403, 403, 404, allowed},
	{"POST /links/$deleted/restore", "", 401, 403, 403, 403, 404, allowed},
	{"GET /links/$link/history", "", 401, 200, 200, 403, 404, allowed},
	{"GET /links/$link/qr", "", 401, 200, 200, 403, 404, allowed},
	{"POST /links/$link/test", `{}`, 401, 200, 200, 403, 404, allowed},
	{"POST /links/$link/winner", `{"variant":"A"}`, 401, 403, 403, 403, 404, allowed},
	{"GET /tags", "", 401, 200, 200, 403, 200, allowed},
	{"GET /conversions", "", 401, 200, 200, 403, 200, allowed},
	{"GET /exports/conversions", "", 401, 200, 200, 403, 200, allowed},
	{"DELETE /conversions/1", "", 401, 403, 403, 403, 404, allowed},
	{"DELETE /customers?customer_id=ada", "", 401, 403, 403, 403, 404, allowed},
	{"POST /conversions", `{"click_id":"$click","name":"sale"}`, 401, 403, 403, 403, 422, allowed},

	{"GET /domains", "", 401, 200, 200, 403, 200, allowed},
	{"POST /domains", `{"host":"new.example"}`, 401, 403, 403, 403, 201, 403},
	{"PATCH /domains/$domain", `{"root_url":"https://example.com/"}`, 401, 403, 403, 403, 404, 403},
	{"PATCH /domains/1", `{"root_url":"https://example.com/"}`, 401, 403, 403, 403, 403, 403},
	{"DELETE /domains/$domain", "", 401, 403, 403, 403, 404, 403},
	{"POST /domains/$domain/adopt", "", 401, 403, 403, 403, 404, 403},

	{"GET /stats/summary", "", 401, 200, 200, 200, 200, allowed},
	{"GET /stats/summary?link=$link", "", 401, 200, 200, 404, 404, allowed},
	{"GET /stats/timeseries?interval=day", "", 401, 200, 200, 200, 200, allowed},
	{"GET /stats/timeseries?interval=day&link=$link", "", 401, 200, 200, 404, 404, allowed},
	{"GET /stats/breakdown?by=link", "", 401, 200, 200, 200, 200, allowed},
	{"GET /stats/breakdown?by=referrer", "", 401, 200, 200, 200, 200, allowed},
	{"GET /stats/breakdown?by=tag", "", 401, 200, 200, 403, 200, allowed},
	{"GET /stats/breakdown?by=destination", "", 401, 200, 200, 403, 200, allowed},
	{"GET /stats/breakdown?by=referrer&link=$link", "", 401, 200, 200, 404, 404, allowed},
	{"GET /stats/heatmap", "", 401, 200, 200, 200, 200, allowed},
	{"GET /stats/heatmap?link=$link", "", 401, 200, 200, 404, 404, allowed},
	{"GET /stats/explain", "", 401, 200, 200, 200, 200, allowed},
	{"GET /stats/explain?link=$link", "", 401, 200, 200, 404, 404, allowed},
	{"GET /stats/first-day", "", 401, 200, 200, 200, 200, allowed},
	{"GET /stats/first-day?link=$link", "", 401, 200, 200, 404, 404, allowed},
	{"GET /stats/clicks", "", 401, 200, 200, 403, 200, allowed},
	{"GET /stats/clicks?link=$link", "", 401, 200, 200, 403, 404, allowed},
	{"GET /stats/sparklines?link=$link", "", 401, 200, 200, 403, 404, allowed},
	{"GET /stats/variants?link=$link", "", 401, 200, 200, 403, 404, allowed},
	{"GET /stats/export?format=csv", "", 401, 200, 200, 200, 200, allowed},
	{"GET /stats/export?format=csv&by=destination", "", 401, 200, 200, 403, 200, allowed},
	{"GET /stats/export?format=csv&link=$link", "", 401, 200, 200, 404, 404, allowed},
	{"GET /stats/status", "", 401, 200, 200, 200, 200, allowed},
	{"GET /marks", "", 401, 200, 200, 403, 200, allowed},
	{"GET /marks/preview?link=$link", "", 401, 403, 403, 403, 404, allowed},
	{"POST /marks?link=$link", `{"as":"bot"}`, 401, 403, 403, 403, 404, allowed},
	{"DELETE /marks/$mark", "", 401, 403, 403, 403, 404, allowed},
	{"GET /geoip", "", 401, 200, 200, 200, 200, allowed},

	{"POST /imports/links", "url\nhttps://example.com/imported\n", 401, 403, 403, 403, 200, allowed},
	{"POST /imports/links?dry_run=true", "url\nhttps://example.com/imported\n", 401, 403, 403, 403, 200, allowed},
	{"POST /imports/clicks", "slug,time,ip,user_agent,referrer\nprivate,$now,192.0.2.1,Agent,\n", 401, 403, 403, 403, 200, allowed},
	{"GET /exports/links", "", 401, 200, 200, 403, 200, allowed},
	{"GET /exports/who-clicked?tag=private", "", 401, 200, 200, 403, 422, allowed},
	{"GET /exports/clicks", "", 401, 200, 200, 403, 200, allowed},
	{"GET /exports/clicks?link=$link", "", 401, 200, 200, 403, 404, allowed},

	{"GET /workspace", "", 401, 200, 200, 403, 200, allowed},
	{"PATCH /workspace", `{"name":"Renamed"}`, 401, 403, 403, 403, 200, 403},
	{"POST /workspaces", `{"name":"New"}`, 401, 403, 403, 403, 403, 403},
	{"GET /members", "", 401, 200, 200, 403, 200, allowed},
	{"PATCH /members/$member", `{"role":"owner"}`, 401, 403, 403, 403, 404, 403},
	{"DELETE /members/$member", "", 401, 403, 403, 403, 404, 403},
	{"GET /invitations", "", 401, 403, 403, 403, 200, 403},
	{"POST /invitations", `{"role":"owner"}`, 401, 403, 403, 403, 201, 403},
	{"DELETE /invitations/$invitation", "", 401, 403, 403, 403, 404, 403},
	{"GET /keys", "", 401, 403, 403, 403, 200, 403},
	{"POST /keys", `{"name":"New"}`, 401, 403, 403, 403, 201, 403},
	{"PATCH /keys/$key", `{"rate_limit":1}`, 401, 403, 403, 403, 404, 403},
	{"DELETE /keys/$key", "", 401, 403, 403, 403, 404, 403},
	{"GET /integrations", "", 401, 403, 403, 403, 200, 403},
	{"POST /integrations", `{"kind":"shopify"}`, 401, 403, 403, 403, 201, 403},
	{"GET /integrations/$integration", "", 401, 403, 403, 403, 404, 403},
	{"GET /integrations/$integration/events", "", 401, 403, 403, 403, 404, 403},
	{"PATCH /integrations/$integration", `{"secret":"whsec_new"}`, 401, 403, 403, 403, 404, 403},
	{"DELETE /integrations/$integration", "", 401, 403, 403, 403, 404, 403},
	{"GET /reports", "", 401, 403, 403, 403, 200, allowed},
	{"POST /reports", `{"link_id":"$link"}`, 401, 403, 403, 403, 404, allowed},
	{"POST /reports", `{"tag":"private"}`, 401, 403, 403, 403, 404, allowed},
	{"DELETE /reports/$report", "", 401, 403, 403, 403, 404, allowed},
	{"GET /report", "", 401, 404, 404, 200, 404, 404},

	{"GET /admin/users", "", 401, 403, 403, 403, 403, 403},
	{"PATCH /admin/users/$member", `{"admin":true}`, 401, 403, 403, 403, 403, 403},
	{"DELETE /admin/users/$member", "", 401, 403, 403, 403, 403, 403},
	{"GET /admin/usage", "", 401, 403, 403, 403, 403, 403},
	{"GET /admin/pipeline", "", 401, 403, 403, 403, 403, 403},
	{"GET /admin/retention", "", 401, 403, 403, 403, 403, 403},
	{"PUT /admin/retention", `{"days":1}`, 401, 403, 403, 403, 403, 403},
	{"GET /admin/links?short_url=private", "", 401, 403, 403, 403, 403, 403},
	{"PATCH /admin/links/$link", `{"taken_down":true}`, 401, 403, 403, 403, 403, 403},
	{"GET /admin/blocked-hosts", "", 401, 403, 403, 403, 403, 403},
	{"POST /admin/blocked-hosts", `{"host":"example.com"}`, 401, 403, 403, 403, 403, 403},
	{"DELETE /admin/blocked-hosts/blocked.example", "", 401, 403, 403, 403, 403, 403},
	{"POST /admin/geoip/update", "", 401, 403, 403, 403, 403, 403},
	{"GET /admin/backup", "", 401, 403, 403, 403, 403, 403},

	{"GET /instance", "", 200, 200, 200, 200, 200, allowed},
	{"POST /setup", `{"token":"guess","email":"new@example.com","password":"long enough"}`, 409, 409, 409, 409, 409, 409},
	{"POST /session", `{"email":"owner@example.com","password":"guess"}`, 401, 401, 401, 401, 401, 401},
	{"GET /invitation?token=guess", "", 404, 404, 404, 404, 404, 404},
	{"POST /invitation/sign-up", `{"token":"guess","email":"new@example.com","password":"long enough"}`, 404, 404, 404, 404, 404, 404},
	{"POST /invitation/join", `{"token":"guess"}`, 401, 404, 403, 403, 404, 404},
	{"GET /me", "", 401, 200, 403, 403, 200, allowed},
	{"PUT /me/password", `{"current_password":"guess","password":"long enough"}`, 401, 422, 403, 403, 422, 422},
}

// ownAccountTable holds what users may do to themselves. It comes last, since it ends their access.
var ownAccountTable = []accessRow{
	{"PATCH /me", `{"name":"Renamed"}`, 401, 200, 403, 403, 200, allowed},
	{"DELETE /me/workspaces/1", "", 401, 204, 403, 403, 404, allowed},
	{"DELETE /session", "", 204, 204, 204, 204, 204, allowed},
}
