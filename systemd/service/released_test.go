package service

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tracekit/internal/record"
	"tracekit/pipeline/seen"
	"tracekit/signer/ledger"
)

// released is the state folder that the first release's service left, less its private key.
const released = "testdata/released"

func TestTheFirstReleaseHandsOver(t *testing.T) {
	dir := t.TempDir() + "/state"
	if err := os.CopyFS(dir, os.DirFS(released)); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	state, err := lockState(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer state.close()
	before, _, err := state.predecessor("")
	if err != nil || before == nil {
		t.Fatalf("no predecessor: %v", err)
	}
	asleep := len(before.Processes) == 1 && before.Processes[0].Path == "/usr/bin/sleep"
	if !asleep || !before.Time.Equal(state.last.Stored) {
		t.Errorf("the milestone is %+v", before.Milestone)
	}
	var stored []seen.Key
	err = record.Read(dir+"/ledger", func(r *record.Record) error {
		if r.Call != nil {
			stored = append(stored, seen.Call(r.Call))
		}
		return nil
	})
	slices.Sort(stored)
	if known := slices.Sorted(slices.Values(before.Calls)); err != nil || !slices.Equal(stored, known) {
		t.Errorf("the stored calls have the keys %v, and it handed over %v: %v", stored, known, err)
	}
}

func TestEveryRecordOfTheFirstReleaseOpensWhole(t *testing.T) {
	var types []string
	err := ledger.Read(released+"/ledger", 0, func(stored ledger.Record) error {
		r, err := record.Decode(stored)
		if err != nil {
			return err
		}
		types = append(types, r.Type)
		if r.Type == "policy" || r.Type == "step" {
			return nil // the policy's replay reads these: see verify.txtar
		}
		again, err := json.Marshal(r)
		if err == nil && !holds(parsed(t, again), parsed(t, stored.Data)) {
			t.Errorf("%s\nopens as\n%s", stored.Data, again)
		}
		return err
	})
	slices.Sort(types)
	want := strings.Fields("blind call config decision effect policy start step stop taint verdict")
	types = slices.Compact(types)
	if err != nil || !slices.Equal(types, want) {
		t.Errorf("read %q: %v", types, err)
	}
}

func parsed(t *testing.T, text []byte) (value any) {
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// holds reports whether a JSON value has all that another has.
func holds(value, part any) bool {
	members, isObject := part.(map[string]any)
	if !isObject {
		return reflect.DeepEqual(value, part)
	}
	object, _ := value.(map[string]any)
	for name, member := range members {
		if !holds(object[name], member) {
			return false
		}
	}
	return true
}
