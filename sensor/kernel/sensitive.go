package kernel

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"tracekit/bpf"
	"tracekit/internal/glob"
)

// sensitive picks the reads to report. The kernel passes on a read if some part
// of its path hashes to a mark in filter, and match has the last word.
type sensitive struct {
	choices []glob.Choice
	filter  [bpf.SensorLimitLIMIT_FILTER]uint8
	filters uint8
}

func compileSensitive(patterns []string) (*sensitive, error) {
	s := new(sensitive)
	for _, pattern := range patterns {
		compiled, err := glob.Compile(pattern)
		rooted := strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "**/")
		if err != nil || !rooted {
			return nil, fmt.Errorf("sensitive path %q is not a glob that starts with / or **/", pattern)
		}
		for _, choice := range compiled.Choices {
			s.mark(choice.Text)
		}
		s.choices = append(s.choices, compiled.Choices...)
	}
	return s, nil
}

// busyFolders are hidden folders that are read too often to be the mark of a pattern.
var busyFolders = []string{".config", ".local", ".cargo"}

// mark adds the last part of a pattern that has a fixed name, start or end to
// the filter. It mirrors name_passes in bpf/sensitive.h.
func (s *sensitive) mark(pattern string) {
	const affix = 3
	set := func(how bpf.SensorFilter, text string, plus int) {
		var word [8]byte
		copy(word[:], text)
		s.filter[(binary.LittleEndian.Uint64(word[:])+uint64(plus))*0x9e3779b97f4a7c15>>52] |= uint8(how)
		s.filters |= uint8(how)
	}
	parts := strings.Split(pattern, "/")
	// A hidden folder, such as .kube, is rarer than the names in it, such as config.
	for i, part := range parts {
		hidden := strings.HasPrefix(part, ".") && !strings.ContainsAny(part, glob.Special)
		if hidden && !slices.Contains(busyFolders, part) {
			parts = parts[:i+1]
			break
		}
	}
	for _, part := range slices.Backward(parts) {
		first, last := strings.IndexAny(part, glob.Special), strings.LastIndexAny(part, glob.Special)
		switch {
		case first < 0 && part != "":
			set(bpf.SensorFilterFILTER_WHOLE, part, len(part))
			return
		case first >= affix:
			set(bpf.SensorFilterFILTER_PREFIX, part[:affix], 0)
			return
		case len(part)-last-1 >= affix:
			set(bpf.SensorFilterFILTER_SUFFIX, part[len(part)-affix:], 0)
			return
		}
	}
	s.filters |= uint8(bpf.SensorFilterFILTER_ANY)
}

func (s *sensitive) match(path string) bool {
	return slices.ContainsFunc(s.choices, func(c glob.Choice) bool { return c.Match(path) })
}
