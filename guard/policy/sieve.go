package policy

import (
	"path/filepath"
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

// sift is quickest for a path in the same folder as the last.
func (s *sieve) sift(path string, last *siftedFolder) monitor.Events {
	if path == "" {
		return 0
	}
	name, same := strings.CutPrefix(path, last.path)
	if !same || strings.IndexByte(name, '/') >= 0 {
		last.path, name = filepath.Split(path)
		last.events = 0
		start := 0
		for i, c := range []byte(last.path) {
			if c == '/' {
				last.events |= s.under(last.path[start:i])
				start = i + 1
			}
		}
	}
	return s.always | last.events | s.under(name) | s.under(path[max(len(path)-endingBytes, 0):])
}

// A siftedFolder is a folder, with its last slash, and the events filed under its parts.
type siftedFolder struct {
	path   string
	events monitor.Events
}

func (s *sieve) under(key string) monitor.Events {
	if key == "" {
		return 0
	}
	return s.slots[slot(key)]
}
