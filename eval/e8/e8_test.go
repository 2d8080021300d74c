package main

import (
	"os"
	"strings"
	"testing"

	"tracekit/eval/e8/cases"
)

func TestEachCaseIsDocumentedAndCanFail(t *testing.T) {
	page, err := os.ReadFile("../../docs/threat-model.md")
	if err != nil {
		t.Fatal(err)
	}
	defended := map[string]bool{}
	for _, d := range defences {
		for name := range strings.FieldsSeq(d.cases) {
			defended[name] = true
		}
	}
	for _, c := range cases.All() {
		if !strings.Contains(string(page), "`"+c.Name+"`") {
			t.Errorf("the threat model does not describe %s", c.Name)
		}
		if !defended[c.Name] && !c.GuestOnly {
			t.Errorf("%s is under no defence, or two cases have that name", c.Name)
		}
		delete(defended, c.Name)
	}
	for name := range defended {
		t.Errorf("a defence names %s, which is no case", name)
	}
}

func TestPatchesApply(t *testing.T) {
	if _, err := writeOverlay(t.TempDir() + "/overlay"); err != nil {
		t.Error(err)
	}
	if (sources{}).insert("../../reconcile", "Engine.absentMinded", "") == nil {
		t.Error("a patch for a function that is gone was accepted")
	}
}
