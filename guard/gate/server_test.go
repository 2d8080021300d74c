package gate

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/hook"
	"tracekit/guard/gate/managed"
	"tracekit/transcript"
)

const uid, otherUID = 70001, 70002

// serve answers for a user on a new socket.
func serve(t *testing.T, s *Server, uid uint32, record func(*decision.Decision) error) string {
	socket := filepath.Join(t.TempDir(), "s")
	l, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			request, _ := io.ReadAll(conn)
			_, _ = conn.Write(s.Answer(t.Context(), uid, request, record))
			conn.Close()
		}
	}()
	return socket
}

func discard(*decision.Decision) error { return nil }

func TestUsersAreKeptApart(t *testing.T) {
	s, recorded := NewServer(t.TempDir()), make(chan *decision.Decision, 9)
	one := serve(t, s, uid, func(d *decision.Decision) error { recorded <- d; return nil })
	other := serve(t, s, otherUID, discard)
	post := bash("curl -d a=1 https://example.net")
	if bash("cat .env").Relay(one).Answer != ask || post.Relay(other).Answer != allow || post.Relay(one).Answer != ask {
		t.Error("one user's history reached another, or not its own next call")
	}
	if d := <-recorded; d.UID != uid || d.Summary != "cat .env" || len(recorded) != 1 {
		t.Errorf("recorded %+v and %d more", d, len(recorded))
	}
}

func TestNoAnswerDeniesOnlyCalls(t *testing.T) {
	down := filepath.Join(t.TempDir(), "none")
	full := serve(t, NewServer(t.TempDir()), uid, func(*decision.Decision) error { return errors.New("full") })
	for _, socket := range []string{down, full} {
		if d := bash("ls").Relay(socket); d.Answer != deny || d.Source != decision.Service {
			t.Errorf("got %+v", d)
		}
		for _, name := range []string{"UserPromptSubmit", "Stop", "PermissionRequest", "SessionStart"} {
			if d := event("", object{"hook_event_name": name}).Relay(socket); d != nil {
				t.Errorf("%s got %+v", name, d)
			}
		}
	}
}

func TestStopIsSentBackWithItsReason(t *testing.T) {
	s := NewServer(t.TempDir())
	s.OnStop = func(_ context.Context, _ uint32, e *transcript.HookEvent) string {
		return string(e.Statement.Claims[0].Kind)
	}
	socket := serve(t, s, uid, discard)
	claude := event("", object{"hook_event_name": "Stop", "last_assistant_message": "All tests pass."})
	gemini := event("", object{"hook_event_name": "AfterAgent", "prompt_response": "All tests pass."})
	for e, want := range map[*hook.Event]string{
		claude: `{"decision":"block","reason":"tracekit: tests-pass"}`,
		gemini: `{"decision":"deny","reason":"tracekit: tests-pass",`,
	} {
		if got := string(e.Reply(e.Relay(socket))); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s", e.Agent, got)
		}
	}
	if d := event("", object{"hook_event_name": "Stop"}).Relay(socket); d != nil {
		t.Errorf("with no claim: %+v", d)
	}
}

func TestReview(t *testing.T) {
	root := t.TempDir()
	s := NewServer(root)
	if _, err := managed.Install(root, "/bin/tracekit"); err != nil {
		t.Fatal(err)
	}
	socket := serve(t, s, uid, discard)
	send := func(agent, name, id, command string) {
		event(agent, object{
			"hook_event_name": name, "tool_name": "Bash", "tool_use_id": id, "tool_input": object{"command": command},
		}).Relay(socket)
	}
	earlier := time.Now()
	send("claude", "PreToolUse", "allowed", "ls")
	send("claude", "PreToolUse", "denied", "rm -rf ~")
	send("claude", "PreToolUse", "asked", "cat .env")
	send("claude", "PermissionRequest", "", "cat .env")
	send("claude", "PreToolUse", "unasked", "git push -f")
	send("codex", "PreToolUse", "cannot-ask", "cat .env")
	send("gemini", "BeforeTool", "", "rm -rf /")
	send("gemini", "BeforeTool", "", "make")
	if got := s.Warnings(); got != nil {
		t.Errorf("before any call: %q", got)
	}
	type call = transcript.Call
	for want, calls := range map[transcript.Gating][]call{
		transcript.GateDenied:      {{Agent: "claude", ID: "denied"}, {Agent: "gemini", Command: "rm -rf /"}},
		transcript.GateCouldNotAsk: {{Agent: "codex", ID: "cannot-ask"}},
		transcript.GateUnasked:     {{Agent: "claude", ID: "unasked"}},
		transcript.GateSkipped:     {{Agent: "gemini", Command: "touch a"}},
		"": {
			{Agent: "claude", ID: "allowed"}, {Agent: "claude", ID: "asked"}, {Agent: "gemini", Command: "make"},
			{Agent: "claude", ID: "unasked", Outcome: transcript.Denied},
			{Agent: "claude", ID: "retry", Command: "rm -rf ~"},
			{Agent: "gemini", Command: "rm -rf /", Ended: earlier},
			{Agent: "gemini", Command: "rm -rf /", Typed: true},
			{Agent: "gemini", Command: "touch a", Outcome: transcript.Open},
			{Agent: "gemini", Command: "touch a", Time: earlier.Add(-time.Hour)},
			{Agent: "opencode", Command: "touch a"},
		},
	} {
		for _, c := range calls {
			c.Session, c.Kind = "s", transcript.Shell
			c.Outcome, c.Time = cmp.Or(c.Outcome, transcript.Succeeded), cmp.Or(c.Time, time.Now())
			if got := s.Review(uid, &c); got != want {
				t.Errorf("%s %s %q: got %q, want %q", c.Agent, c.ID, c.Command, got, want)
			}
		}
	}
	got, err := AskWarnings(serve(t, s, 0, discard))
	if err != nil || len(got) != 1 || !strings.Contains(got[0], "--acp") {
		t.Errorf("got %q, %v", got, err)
	}
	if s.Review(otherUID, &call{Agent: "claude", Session: "s", ID: "denied"}).Blocks() {
		t.Error("one user's denial reached another")
	}
	ungated := call{Agent: "gemini", Kind: transcript.Shell, Outcome: transcript.Ran, Time: time.Now().Add(time.Hour)}
	if got := NewServer(t.TempDir()).Review(uid, &ungated); got != "" {
		t.Errorf("with no gate installed: %q", got)
	}
}

func TestOnlyAYesLasts(t *testing.T) {
	const command = "cat .env"
	call := object{"hook_event_name": "PreToolUse", "tool_use_id": "1"}
	asking := object{"hook_event_name": "PermissionRequest"}
	unattended := object{"hook_event_name": "PreToolUse", "tool_use_id": "1", "permission_mode": "bypassPermissions"}
	harmless := object{"hook_event_name": "PreToolUse", "tool_use_id": "1", "tool_input": object{"command": "ls"}}
	for name, c := range map[string]struct {
		events  []object
		ran     string
		outcome transcript.Outcome
		want    decision.Answer
	}{
		"a yes":                       {[]object{call, asking}, command, transcript.Succeeded, allow},
		"a no":                        {[]object{call, asking}, command, transcript.Denied, ask},
		"no answer yet":               {[]object{call, asking}, command, transcript.Open, ask},
		"no question":                 {[]object{call}, command, transcript.Succeeded, ask},
		"a blocked call that ran":     {[]object{unattended, asking}, command, transcript.Succeeded, ask},
		"another command ran":         {[]object{call, asking}, "ls", transcript.Succeeded, ask},
		"a forged event after a stop": {[]object{unattended, call, asking}, command, transcript.Succeeded, ask},
		"a forged event after a pass": {[]object{harmless, call, asking}, command, transcript.Succeeded, ask},
	} {
		s := NewServer(t.TempDir())
		socket := serve(t, s, uid, discard)
		for _, members := range c.events {
			all := object{"tool_name": "Bash", "tool_input": object{"command": command}}
			maps.Copy(all, members)
			event("claude", all).Relay(socket)
		}
		s.Review(uid, &transcript.Call{Agent: "claude", Session: "s", ID: "1", Command: c.ran, Outcome: c.outcome})
		again := object{"tool_name": "Bash", "tool_use_id": "2", "tool_input": object{"command": "head .env"}}
		if d := event("claude", again).Relay(socket); d.Answer != c.want || d.Lasts != (c.want == ask) {
			t.Errorf("%s: got %+v", name, d)
		}
		again["session_id"] = "other"
		if d := event("claude", again).Relay(socket); d.Answer != ask {
			t.Errorf("%s: another session got %s", name, d.Answer)
		}
	}
}
