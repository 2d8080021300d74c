package kernel

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"tracekit/bpf"
)

func TestClockStaysOrderedAcrossSteps(t *testing.T) {
	const second, epoch = uint64(time.Second), int64(1e18)
	var c clock
	var last time.Time
	for boot := uint64(1); boot <= 300; boot++ {
		offset := epoch
		if boot >= 10 {
			offset += int64(time.Hour)
		}
		if boot >= 20 {
			offset -= int64(time.Minute)
		}
		c.adjust(boot*second, offset)
		got, wall := c.wall(boot*second), time.Unix(0, offset+int64(boot*second))
		if !got.After(last) || got.Before(wall) || (boot < 20 || boot > 140) && !got.Equal(wall) {
			t.Fatalf("at %d s: %v follows %v, and the wall clock says %v", boot, got, last, wall)
		}
		last = got
	}
}

// passes is what the kernel does with the filter.
func passes(s *sensitive, path string) bool {
	at := func(text string, plus int, how bpf.SensorFilter) bool {
		var word [8]byte
		copy(word[:], text)
		return s.filter[(binary.LittleEndian.Uint64(word[:])+uint64(plus))*0x9e3779b97f4a7c15>>52]&uint8(how) != 0
	}
	for part := range strings.SplitSeq(path, "/") {
		if at(part, len(part), bpf.SensorFilterFILTER_WHOLE) || len(part) >= 3 &&
			(at(part[:3], 0, bpf.SensorFilterFILTER_PREFIX) || at(part[len(part)-3:], 0, bpf.SensorFilterFILTER_SUFFIX)) {
			return true
		}
	}
	return s.filters&uint8(bpf.SensorFilterFILTER_ANY) != 0
}

func TestFilterPassesEveryMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) (path string) {
		for range 1 + random.IntN(3) {
			path += "/" + from[random.IntN(len(from))]
		}
		return path
	}
	matches := 0
	for range 20_000 {
		pattern := pick("**", "*", ".ssh", "id_*", "*.pem", "{a,key.pem}", "[ab]", `\a`, "i?_rsa",
			"credentials{,.toml}", "{.ssh/a,[b]}", "[a/b]")
		path := pick(".ssh", "id_rsa", "key.pem", "a", "b", "credentials", "credentials.toml")
		s, err := compileSensitive([]string{pattern})
		if err != nil {
			t.Fatal(err)
		}
		want := doublestar.MatchUnvalidated(pattern, path)
		if s.match(path) != want || want && !passes(s, path) {
			t.Fatalf("%s on %s: want %v, match gives %v and the filter %v", pattern, path, want, s.match(path), passes(s, path))
		}
		if want {
			matches++
		}
	}
	if matches < 500 {
		t.Errorf("only %d paths matched", matches)
	}
}

func TestOpenRefusesBadOptions(t *testing.T) {
	for want, o := range map[string]Options{
		"ring size":        {RingSize: 3 << 20},
		"unknown hook set": {Hooks: "kprobe"},
		"not a glob":       {Sensitive: []string{"/a/[b"}},
	} {
		if _, err := Open(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
