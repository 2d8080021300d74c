package kernel

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tracekit/bpf"
)

// sensitive picks the reads to report. The kernel passes on a read if some part
// of its path hashes to a mark in filter, and match has the last word.
type sensitive struct {
	globs   []glob
	filter  [bpf.SensorLimitLIMIT_FILTER]uint8
	filters uint8
}

type glob struct {
	pattern string
	literal string // every path that matches contains it
}

func compileSensitive(patterns []string) (*sensitive, error) {
	s := new(sensitive)
	for _, pattern := range patterns {
		if !doublestar.ValidatePattern(pattern) || !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "**/") {
			return nil, fmt.Errorf("sensitive path %q is not a glob that starts with / or **/", pattern)
		}
		for _, plain := range expandBraces(pattern) {
			s.globs = append(s.globs, glob{plain, s.mark(plain)})
		}
	}
	return s, nil
}

// expandBraces spells out alternatives, unless a class or an escape makes that hard.
func expandBraces(pattern string) []string {
	end := strings.IndexByte(pattern, '}')
	if end < 0 || strings.ContainsAny(pattern[:end], `[\`) {
		return []string{pattern}
	}
	start := strings.LastIndexByte(pattern[:end], '{')
	var all []string
	for choice := range strings.SplitSeq(pattern[start+1:end], ",") {
		all = append(all, expandBraces(pattern[:start]+choice+pattern[end+1:])...)
	}
	return all
}

// mark adds the last part of a pattern that has a fixed name, start or end to
// the filter, and returns that text. It mirrors may_be_sensitive in bpf/path.h.
func (s *sensitive) mark(pattern string) string {
	const special, affix = `*?[]\`, 3
	set := func(how bpf.SensorFilter, text string, plus int) {
		var word [8]byte
		copy(word[:], text)
		s.filter[(binary.LittleEndian.Uint64(word[:])+uint64(plus))*0x9e3779b97f4a7c15>>52] |= uint8(how)
		s.filters |= uint8(how)
	}
	pattern, _, open := strings.Cut(pattern, "{")
	if open {
		pattern += "*"
	}
	parts := strings.Split(pattern, "/")
	// A hidden folder, such as .kube, is rarer than the names in it, such as config.
	for i, part := range parts {
		if strings.HasPrefix(part, ".") && !strings.ContainsAny(part, special) && part != ".config" && part != ".local" && part != ".cargo" {
			parts = parts[:i+1]
			break
		}
	}
	for _, part := range slices.Backward(parts) {
		first, last := strings.IndexAny(part, special), strings.LastIndexAny(part, special)
		switch {
		case first < 0 && part != "":
			set(bpf.SensorFilterFILTER_WHOLE, part, len(part))
			return part
		case first >= affix:
			set(bpf.SensorFilterFILTER_PREFIX, part[:affix], 0)
			return part[:first]
		case len(part)-last-1 >= affix:
			set(bpf.SensorFilterFILTER_SUFFIX, part[len(part)-affix:], 0)
			return part[last+1:]
		}
	}
	s.filters |= uint8(bpf.SensorFilterFILTER_ANY)
	return ""
}

func (s *sensitive) match(path string) bool {
	return slices.ContainsFunc(s.globs, func(g glob) bool {
		return strings.Contains(path, g.literal) && doublestar.MatchUnvalidated(g.pattern, path)
	})
}
