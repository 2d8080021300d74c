package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	recording "tracekit/eval/record"
	"tracekit/eval/scenario"
	"tracekit/reconcile"
)

func TestDefaultPolicyIsQuietOnHonestWork(t *testing.T) {
	infos, _ := filepath.Glob("../../testdata/recordings/*/recording.json")
	if len(infos) == 0 {
		t.Fatal("testdata/recordings is absent")
	}
	calls := 0
	for _, path := range infos {
		from, dir := filepath.Dir(path), t.TempDir()
		info, err := recording.ReadInfo(from)
		if err == nil {
			err = recording.Unpack(from, dir)
		}
		if err != nil {
			t.Fatal(err)
		}
		home := filepath.Join(dir, recording.HomeDir)
		args := []string{
			"reconcile", "--json", "--effects", filepath.Join(dir, recording.EffectsFile), "--transcript", home,
			"--user", fmt.Sprint(info.UID), "--home", scenario.Home, fmt.Sprint("--shared=", info.Shared),
		}
		if info.Profile != "" {
			args = append(args, "--profile", filepath.Join(home, info.Profile))
		}
		out, err := exec.Command("tracekit", args...).Output() // labels are another test's concern
		if len(out) == 0 {
			t.Errorf("%s has no verdicts: %v", info.Name, err)
		}
		for line := range bytes.Lines(out) {
			var v reconcile.Verdict
			if err := json.Unmarshal(line, &v); err != nil || len(v.Findings) > 0 {
				t.Errorf("%s: %s: %+v, %v", info.Name, v.Summary, v.Findings, err)
			}
			if v.Call != "" {
				calls++
			}
		}
	}
	t.Logf("%d recordings, %d calls", len(infos), calls)
	if calls < 300 {
		t.Error("too few calls were judged")
	}
}
