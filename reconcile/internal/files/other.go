package files

import (
	"slices"

	"tracekit/internal/glob"
)

// NoteOthersFile takes a file that another user changed. The home that it lies
// in is not this user's, unless it is known to be, even if that user is not watched now.
func (f *Files) NoteOthersFile(path string) {
	if home, _ := glob.SplitHome(path); home != "" && !slices.Contains(f.othersHomes, home) {
		f.othersHomes = append(slices.Clip(f.othersHomes), home)
	}
}
