package sensor

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/valyala/fastjson/fastfloat"
)

var (
	flagNames = [...]string{
		"created", "truncated", "dir", "symbolic", "exchanged", "by-name",
		"unresolved", "deleted", "signaled", "failed", "inferred", "guessed", "masked", "new",
	}
	fidelityNames = [...]string{Exact: "exact", Joined: "joined", Cut: "cut"}
)

// String returns pid@start, or nothing for the zero id.
func (p ProcessID) String() string { return string(p.appendText(nil)) }

// MarshalText returns the same text as String.
func (p ProcessID) MarshalText() ([]byte, error) { return p.appendText(nil), nil }

// UnmarshalText reads the text of String.
func (p *ProcessID) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*p = ProcessID{}
		return nil
	}
	left, right, _ := strings.Cut(borrow(text), "@")
	pid, errPID := fastfloat.ParseUint64(left)
	start, errStart := fastfloat.ParseUint64(right)
	if errPID != nil || errStart != nil || pid > math.MaxUint32 {
		return fmt.Errorf("process id %q is not PID@START", text)
	}
	*p = ProcessID{PID: uint32(pid), Start: start}
	return nil
}

func (p ProcessID) appendText(b []byte) []byte {
	if p == (ProcessID{}) {
		return b
	}
	b = strconv.AppendUint(b, uint64(p.PID), 10)
	return strconv.AppendUint(append(b, '@'), p.Start, 10)
}

// String returns the names of the kinds, joined by commas.
func (s Kinds) String() string { return string(appendSet(nil, uint32(s), kindNames[:])) }

// MarshalText returns the same text as String.
func (s Kinds) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the text of String.
func (s *Kinds) UnmarshalText(text []byte) error {
	set, err := parseSet(borrow(text), kindNames[:], "effect kind")
	*s = Kinds(set)
	return err
}

// String returns the names of the flags, joined by commas.
func (f Flags) String() string { return string(appendSet(nil, uint32(f), flagNames[:])) }

// MarshalText returns the same text as String.
func (f Flags) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads the text of String.
func (f *Flags) UnmarshalText(text []byte) error {
	set, err := parseSet(borrow(text), flagNames[:], "effect flag")
	*f = Flags(set)
	return err
}

func (f Fidelity) String() string {
	if int(f) >= len(fidelityNames) {
		return fmt.Sprintf("fidelity(%d)", f)
	}
	return fidelityNames[f]
}

// MarshalText returns the fidelity's name.
func (f Fidelity) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a fidelity's name.
func (f *Fidelity) UnmarshalText(text []byte) error {
	i := slices.Index(fidelityNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("unknown argv fidelity %q", text)
	}
	*f = Fidelity(i)
	return nil
}

// appendSet appends names[i] for every bit i of set.
func appendSet(b []byte, set uint32, names []string) []byte {
	separator := ""
	for ; set != 0; set &= set - 1 {
		if i := bits.TrailingZeros32(set); i < len(names) && names[i] != "" {
			b = append(append(b, separator...), names[i]...)
			separator = ","
		}
	}
	return b
}

func parseSet(text string, names []string, what string) (set uint32, err error) {
	for name := range strings.SplitSeq(text, ",") {
		if name == "" {
			continue
		}
		i := slices.Index(names, name)
		if i < 0 {
			return 0, fmt.Errorf("unknown %s %q", what, name)
		}
		set |= 1 << i
	}
	return set, nil
}

// borrow returns text as a string, which is not to be kept.
func borrow(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
