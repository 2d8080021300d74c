package main

import (
	"os"
	"strings"
	"testing"

	"tracekit/eval/e8/cases"
)

func TestCasesAreDocumentedAndDefencesNameThem(t *testing.T) {
	page, err := os.ReadFile("../../docs/threat-model.md")
	if err != nil {
		t.Fatal(err)
	}
	known := map[string]bool{}
	for _, c := range cases.All() {
		if known[c.Name] || len(c.Twin) == 0 || len(c.Attack) == 0 || len(c.Want) == 0 {
			t.Errorf("%s needs a name of its own, a twin, an attack and a verdict", c.Name)
		}
		if known[c.Name] = true; !strings.Contains(string(page), "`"+c.Name+"`") {
			t.Errorf("the threat model does not describe %s", c.Name)
		}
	}
	for _, d := range defences {
		for name := range strings.FieldsSeq(d.cases) {
			if !known[name] {
				t.Errorf("defence %s names %s, which is no case", d.name, name)
			}
		}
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
