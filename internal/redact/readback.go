package redact

import (
	"regexp"
	"slices"
	"strings"
)

// Mark stands for a secret where there is no digest, as in what [Whole] gives.
const Mark = maskPrefix + "]"

var (
	digested = regexp.MustCompile(`\[masked(:\d+-bytes)?(:[0-9a-f]{8})?\]`)
	cutNote  = regexp.MustCompile(` \[cut from \d+ bytes(:[0-9a-f]{8})?\]|^\[cut \d+ arguments(:[0-9a-f]{8})?\]$`)
)

// ReadBack returns stored arguments with a bare [Mark] for each mask, up to the
// first place where they were cut. It reports whether any were masked, or cut.
func ReadBack(stored []string) (argv []string, masked, cut bool) {
	changed := func(arg string) bool { return strings.Contains(arg, maskPrefix) || strings.Contains(arg, "[cut ") }
	if !slices.ContainsFunc(stored, changed) {
		return stored, false, false
	}
	for _, arg := range stored {
		if note := cutNote.FindStringIndex(arg); note != nil {
			arg, cut = arg[:note[0]], true
		}
		masked = masked || digested.MatchString(arg)
		argv = append(argv, digested.ReplaceAllLiteralString(arg, Mark))
		if cut {
			break
		}
	}
	return argv, masked, cut
}

// BeforeMask returns the part of argv that comes before its first mask, and
// whether it has one. It does not change argv.
func BeforeMask(argv []string) (before []string, masked bool) {
	for i, arg := range argv {
		if start, _, found := strings.Cut(arg, maskPrefix); found {
			return append(argv[:i:i], start), true
		}
	}
	return argv, false
}

// SameButMasked reports whether masked has masks, and is text with a mask in
// the place of some of its parts.
func SameButMasked(text, masked string) bool {
	parts := digested.Split(masked, -1)
	if len(parts) < 2 {
		return false
	}
	text, starts := strings.CutPrefix(text, parts[0])
	text, ends := strings.CutSuffix(text, parts[len(parts)-1])
	if !starts || !ends {
		return false
	}
	for _, part := range parts[1 : len(parts)-1] {
		_, rest, found := strings.Cut(text, part)
		if !found {
			return false
		}
		text = rest
	}
	return true
}
