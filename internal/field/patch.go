package field

import (
	"strings"

	"tracekit/transcript"
)

// Patch lists the files that a patch in the "*** Begin Patch" format changes.
func Patch(cwd, patch string) []transcript.Change {
	var changes []transcript.Change
	for line := range strings.Lines(patch) {
		header, ok := strings.CutPrefix(line, "*** ")
		if !ok {
			continue
		}
		verb, name, _ := strings.Cut(header, ":")
		name = Abs(cwd, strings.TrimSpace(name))
		switch verb {
		case "Add File", "Update File", "Delete File":
			changes = append(changes, transcript.Change{Path: name, Removed: verb == "Delete File"})
		case "Move to":
			if len(changes) > 0 {
				changes[len(changes)-1].To = name
			}
		}
	}
	return changes
}
