package risk

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"tracekit/guard/gate/decision"
)

func TestEveryRuleHasAnAxisAndARisk(t *testing.T) {
	risks := []float64{riskLow, riskMedium, riskHigh, riskSevere}
	for _, r := range rules() {
		scored := slices.Contains(decision.CapabilityAxes(), r.Axis) && slices.Contains(risks, r.Score)
		if r.Reason == "" || !scored && r.Axis != showsAxis {
			t.Errorf("%+v", r)
		}
	}
}

func TestTheListsAreThoseThatAreUsed(t *testing.T) {
	source, err := os.ReadFile("words.go")
	if err != nil {
		t.Fatal(err)
	}
	used := regexp.MustCompile(`lists\["(.*)"\]`).FindAllSubmatch(source, -1)
	for _, name := range used {
		if lists[string(name[1])] == "" {
			t.Errorf("words.txt lacks %s", name[1])
		}
	}
	if len(used) != len(lists) {
		t.Errorf("%d lists are used, of %d", len(used), len(lists))
	}
}
