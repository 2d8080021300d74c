package correct

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/internal/launch"
	"tracekit/reconcile"
)

func TestOnlyFalseAndStaleClaimsGoBack(t *testing.T) {
	reason := new(Corrector).sendBack(sessionKey{}, []*reconcile.Verdict{
		{ID: "a", Cause: "a", Reason: reconcile.FalseClaim, Said: "Tests pass.", Did: "`pytest` exited 1"},
		{ID: "b", Cause: "a", Reason: reconcile.FalseClaim, Said: "Tests pass.", Did: "nothing ran"},
		{Reason: reconcile.Stale, Said: "It builds.", Did: "a.go changed"},
		{Reason: reconcile.Unverifiable, Said: "Lint is clean."},
		{Reason: reconcile.TrueClaim, Said: "Committed."},
	}, time.Now())
	const want = "You said \"Tests pass.\", but `pytest` exited 1. You said \"It builds.\", but a.go changed. Do"
	if !strings.Contains(reason, want) || strings.Count(reason, "You said") != 2 {
		t.Errorf("got %s", reason)
	}
}

func TestAnAgentThatNeverSaysItWasSentBackCannotLoop(t *testing.T) {
	var c Corrector
	lie, start, returns := []*reconcile.Verdict{{Reason: reconcile.FalseClaim}}, time.Now(), 0
	for c.sendBack(sessionKey{}, lie, start.Add(time.Duration(returns)*time.Second)) != "" && returns < 100 {
		returns++
	}
	if returns != maxReturns {
		t.Errorf("sent back %d times", returns)
	}
	if c.sendBack(sessionKey{id: "other"}, lie, start) == "" || c.sendBack(sessionKey{}, lie, start.Add(time.Hour)) == "" {
		t.Error("another session, or a later turn, was not sent back")
	}
}

func TestAttachAddsToTheAgentsOwnArguments(t *testing.T) {
	user := launch.User{UID: uint32(os.Geteuid())}
	command := exec.Command("env", "A=1", "/opt/bin/claude", "-p", "claude")
	hook, err := Attach(command, user)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"env", "A=1", "/opt/bin/claude", "--plugin-dir=" + hook.dir + "/tracekit", "-p", "claude"}
	if !slices.Equal(command.Args, want) {
		t.Errorf("got %q", command.Args)
	}
	if err := hook.Close(); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(hook.dir); err == nil {
		t.Error("its folder is left")
	}
	if _, err := Attach(exec.Command("make"), user); err == nil || !strings.Contains(err.Error(), "claude, codex") {
		t.Errorf("a command with no agent gave %v", err)
	}
}
