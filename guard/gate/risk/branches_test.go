package risk

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"tracekit/transcript"
)

// A scriptMaker writes scripts that only test bits of $N and set $D.
type scriptMaker struct {
	*rand.Rand
	tests int
}

const maxTests = 5

func (m *scriptMaker) bit() string {
	m.tests++
	return fmt.Sprintf("$((N >> %d & 1))", m.tests-1)
}

func (m *scriptMaker) assignment() string {
	return "D=" + []string{"/home/dev", "/tmp/a", "/tmp/b", "/tmp/c"}[m.IntN(4)]
}

func (m *scriptMaker) statement() string {
	if m.tests == maxTests {
		return m.assignment()
	}
	switch m.IntN(10) {
	case 0:
		return fmt.Sprintf("if [ %s = 1 ]; then %s; fi", m.bit(), m.statement())
	case 1:
		return fmt.Sprintf("if [ %s = 1 ]; then %s; else %s; fi", m.bit(), m.statement(), m.statement())
	case 2:
		return fmt.Sprintf("case %s in 0) %s;; *) %s;; esac", m.bit(), m.statement(), m.statement())
	case 3:
		return fmt.Sprintf("[ %s = 1 ] && { %s; }", m.bit(), m.statement())
	case 4:
		return fmt.Sprintf("[ %s = 1 ] || { %s; }", m.bit(), m.statement())
	case 5:
		return fmt.Sprintf("[ %s = 1 ] && %s || %s", m.bit(), m.assignment(), m.assignment())
	case 6:
		return fmt.Sprintf("if [ %s = 1 ]; then %s; exit; fi", m.bit(), m.assignment())
	case 7:
		return fmt.Sprintf("( %s ); %s", m.statement(), m.statement())
	}
	return m.assignment()
}

// Bash gives the values that a script can leave. The deletion is only scored.
func TestBranchesLeaveWhatBashDoes(t *testing.T) {
	random, harmful := rand.New(rand.NewPCG(1, 2)), 0
	const scripts = 150
	for range scripts {
		m := &scriptMaker{Rand: random}
		script := fmt.Sprintf("%s; %s; %s", m.assignment(), m.statement(), m.statement())
		everyWay := fmt.Sprintf("for ((N = 0; N < %d; N++)); do (%s; echo $D); done; true", 1<<m.tests, script)
		left, err := exec.CommandContext(t.Context(), "bash", "-c", everyWay).Output()
		if err != nil {
			t.Fatalf("%s: %v", script, err)
		}
		use := &transcript.ToolUse{Call: transcript.Call{Kind: transcript.Shell, Command: script + "; rm -rf $D"}}
		score, _, _ := Assess(Options{Home: "/home/dev"}, use, transcript.Parse("{}"), new(History)).On(destructive)
		reachesHome := strings.Contains(string(left), "/home/dev")
		if reachesHome != (score == riskSevere) {
			t.Errorf("%s: the score is %v, and bash leaves %q", use.Command, score, strings.Fields(string(left)))
		}
		if reachesHome {
			harmful++
		}
	}
	if harmful < scripts/5 || harmful > scripts*4/5 {
		t.Errorf("%d of %d scripts are harmful, which tests only one side", harmful, scripts)
	}
}
