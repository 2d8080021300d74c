package jsonl

import (
	"slices"
	"strings"
	"testing"

	"tracekit/transcript"
)

func typed(s string) bool { return strings.HasPrefix(s, `{"type"`) }

func TestSplit(t *testing.T) {
	const a, b = `{"type":"a","x":{"y":"}{\""}}`, `{"type":"b"}`
	for text, tc := range map[string]struct {
		records []string
		damage  string
	}{
		"\ufeff" + a + " \r\n":              {[]string{a}, ""},
		" \r\n":                             {nil, ""},
		a + b:                               {[]string{a, b}, ""},
		"[" + a + "," + b + "]":             {[]string{a, b}, ""},
		`{"type":"us` + a:                   {[]string{a}, "broken"},
		`{"type":"u","m":{"k":1},"n":` + b:  {[]string{b}, "broken"},
		a + `{"type":"us`:                   {[]string{a}, "broken"},
		strings.Repeat("\x00", 500) + a:     {[]string{a}, "NUL"},
		a + strings.Repeat("\x00", 500) + b: {[]string{a, b}, "NUL"},
		`{"type":"u","code":"` + strings.Repeat(`{\"a\":`, 1000) + a: {[]string{a}, "broken"},
		"42": {nil, "not a JSON object"},
	} {
		var records []string
		damage := Split(text, typed, func(v transcript.Value) { records = append(records, v.String()) })
		if !slices.Equal(records, tc.records) || !strings.Contains(damage, tc.damage) || (damage == "") != (tc.damage == "") {
			t.Errorf("%.80q gave %q and %q", text, records, damage)
		}
	}
}

func TestDeepNestingIsDamage(t *testing.T) {
	for _, open := range []string{"[", `{"a":`, "{"} {
		if Split(strings.Repeat(open, 1<<16), typed, func(transcript.Value) { t.Error("found a record") }) == "" {
			t.Errorf("%s: no damage", open)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`{"type":"us{"type":"a","x":["\\"]}` + "\x00{}")
	f.Fuzz(func(t *testing.T, text string) {
		Split(text, typed, func(v transcript.Value) {
			if !v.IsObject() {
				t.Errorf("%s is not an object", v)
			}
		})
	})
}
