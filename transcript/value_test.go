package transcript

import (
	"strings"
	"testing"
)

func TestValue(t *testing.T) {
	v := Parse(`{"a":"first","\u0061":{"b":[1,"x"]},"n":null}`)
	for path, want := range map[string]string{
		"a.b.0": "1", "a.b.1": "x", "a.b.2": "", "a.b.-1": "", "a.b.x": "", "z.z": "",
	} {
		if got := v.Get(path).String(); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
	if got := v.First("z", "n", "a.b.0").Int(); got != 1 {
		t.Errorf("First gave %d", got)
	}
}

func TestOnlyValuesCountTowardTheLimit(t *testing.T) {
	many := strings.Repeat("0,", maxValues+1)
	if Parse("[" + many + "0]").Exists() {
		t.Error("too many values were parsed")
	}
	if !Parse(`"\"` + many + `"`).Exists() {
		t.Error("commas in a string were counted")
	}
}
