package account

// WorkspaceUsage is how much one workspace holds in the link store.
type WorkspaceUsage struct {
	Workspace
	Members int64
	// Links counts archived ones, but not deleted ones.
	Links int64
}
