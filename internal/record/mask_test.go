package record

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"tracekit/internal/field"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// fill puts text in every string that v holds, but for those of the named fields.
func fill(v reflect.Value, text string, except string) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(text)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text, except)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text, except)
	case reflect.Struct:
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.IsExported() && !strings.Contains(" "+except+" ", " "+f.Name+" ") {
				fill(v.Field(i), text, except)
			}
		}
	}
}

// A new field must be masked, or be named here as one that holds no watched text.
func TestEveryTextIsMasked(t *testing.T) {
	const own = "Agent Within Cause Roots Action Severity Proto Loss Coverage"
	secret, mask := "TOKEN=abcdef123", NewMask(nil)
	var verdict reconcile.Verdict
	var call transcript.Call
	var effect sensor.Effect
	for _, value := range []any{&verdict, &call, &effect} {
		fill(reflect.ValueOf(value).Elem(), secret, own)
	}
	verdict.ID, verdict.Findings[0].Rule = "", ""
	for _, masked := range []any{mask.Verdict(&verdict), mask.Call(&call), new(mask.Effect(&effect))} {
		if text, err := json.Marshal(masked); err != nil || strings.Contains(string(text), secret) {
			t.Errorf("%s (%v)", text, err)
		}
	}
}

func TestToolArgumentsAreMaskedByName(t *testing.T) {
	input := `{"host":"db","password":"QQQ a'b","pin":"QQQ1","auth":{"user":"me","pass":"QQQ2"},
		"credentials":{"parts":["QQQ3"]},"headers":{"X-Api-Key":"QQQ4"},"env":[{"name":"A","value":"QQQ5"}]}`
	args := NewMask(nil).Call(&transcript.Call{Args: field.Args(transcript.Parse(input))}).Args
	if got := strings.Join(args, " "); strings.Contains(got, "QQQ") || !strings.HasPrefix(got, "db password=[masked] pin") {
		t.Error(got)
	}
}

func TestALongMismatchSaysWhereItDiffers(t *testing.T) {
	steps := strings.Repeat("echo step; ", 1000)
	v := &reconcile.Verdict{Reason: reconcile.Mismatch}
	v.Said, v.Did = steps+"TOKEN=QQQ1 make test; "+steps, "ran "+steps+"TOKEN=QQQ1 true; "+steps
	notes := strings.Join(NewMask(nil).Verdict(v).Notes, "")
	if !strings.Contains(notes, "] make test") || !strings.Contains(notes, "] true") || strings.Contains(notes, "QQQ") {
		t.Errorf("got %q", notes)
	}
}
