package policy

import (
	"slices"
	"strings"

	"tracekit/guard/monitor"
)

// A sieve says quickly which events a path might match, since nearly every path
// matches none. Each pattern is filed under one of its parts that has no
// wildcard, or else under how it ends.
type sieve struct {
	always monitor.Events
	slots  [4096]monitor.Events
}

const endingBytes = 3

// slot hashes a part of a path by its length and three of its bytes.
func slot(part string) uint32 {
	n := len(part)
	return (uint32(n)<<24 | uint32(part[n/4])<<16 | uint32(part[n/2])<<8 | uint32(part[n-1])) * 0x9e3779b1 >> 20
}

func (s *sieve) add(event monitor.Events, paths list[place]) {
	if len(paths) == 0 || paths[0].except {
		s.always |= event
	}
	for _, c := range paths {
		switch key := sieveKey(c.source); {
		case c.except:
		case key == "":
			s.always |= event
		default:
			s.slots[slot(key)] |= event
		}
	}
}

// sieveKey picks the part of a glob that is likely to be the rarest: a system
// folder, else a hidden name, else the last.
func sieveKey(glob string) string {
	if strings.ContainsAny(glob, `[{\`) { // these may hide a slash
		return ""
	}
	parts := slices.DeleteFunc(strings.Split(strings.TrimPrefix(glob, "~"), "/"), func(part string) bool {
		return part == "" || part == "." || strings.ContainsAny(part, "*?")
	})
	if len(parts) == 0 {
		if ending := glob[max(len(glob)-endingBytes, 0):]; !strings.ContainsAny(ending, "*?/") {
			return ending
		}
		return ""
	}
	if slices.Contains([]string{"etc", "usr", "boot"}, parts[0]) {
		return parts[0]
	}
	for _, part := range parts {
		if part[0] == '.' && part != ".config" && part != ".local" {
			return part
		}
	}
	return parts[len(parts)-1]
}

func (s *sieve) sift(path string) monitor.Events {
	if path == "" {
		return 0
	}
	events, start := s.always|s.slots[slot(path[max(len(path)-endingBytes, 0):])], 0
	for i := range len(path) + 1 {
		if i == len(path) || path[i] == '/' {
			if i > start {
				events |= s.slots[slot(path[start:i])]
			}
			start = i + 1
		}
	}
	return events
}
