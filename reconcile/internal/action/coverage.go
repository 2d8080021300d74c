package action

import (
	"tracekit/reconcile/internal/files"
)

// InferredCoverage is what a log that does not vouch for file effects has shown
// of one agent's. Rules that record both its transcript and its project are no
// filter for a few sensitive files.
type InferredCoverage struct {
	Transcript bool
	// Folder holds every change that was seen beneath the agent's own.
	Folder string
}

// WouldShow reports whether the log would hold a write of a file by the agent.
// One that holds a draft of the file may lack only its rename.
func (a *Agent) WouldShow(file string) bool {
	seen := a.Inferred
	if !seen.Transcript || seen.Folder == "" || !files.Beneath(seen.Folder, file) {
		return false
	}
	for _, c := range a.Changes {
		if files.IsDraft(c.Wrote, file) {
			return false
		}
	}
	return true
}
