package redact

import (
	"regexp"
	"slices"
	"strings"
)

var (
	digested = regexp.MustCompile(`\[masked:[0-9a-f]{8}\]`)
	cutNote  = regexp.MustCompile(`( \[cut from \d+ bytes|^\[cut \d+ arguments)(:[0-9a-f]{8})?\]$`)
)

// ReadBack returns arguments that were stored as [Whole] would have given them,
// up to the first that was cut. It reports whether any were masked, or cut.
func ReadBack(stored []string) (argv []string, masked, cut bool) {
	if !slices.ContainsFunc(stored, func(arg string) bool { return strings.Contains(arg, maskPrefix) || strings.Contains(arg, "[cut ") }) {
		return stored, false, false
	}
	for _, arg := range stored {
		if note := cutNote.FindStringIndex(arg); note != nil {
			arg, cut = arg[:note[0]], true
		}
		plain := digested.ReplaceAllLiteralString(arg, maskPrefix+"]")
		if argv, masked = append(argv, plain), masked || plain != arg; cut {
			break
		}
	}
	return argv, masked, cut
}
