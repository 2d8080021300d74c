package gate

import (
	"errors"
	"io"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tracekit/transcript"
)

// serve answers for uid on a new socket.
func serve(t *testing.T, desk *Desk, uid uint32, record func(*Decision) error) string {
	socket := filepath.Join(t.TempDir(), "s")
	l, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			request, _ := io.ReadAll(conn)
			_, _ = conn.Write(desk.Answer(t.Context(), uid, request, record))
			conn.Close()
		}
	}()
	return socket
}

func discard(*Decision) error { return nil }

func TestUsersAreKeptApart(t *testing.T) {
	desk, recorded := NewDesk(), make(chan *Decision, 9)
	one := serve(t, desk, 70001, func(d *Decision) error { recorded <- d; return nil })
	other := serve(t, desk, 70002, discard)
	post := bash("curl -d a=1 https://example.net")
	if Consult(one, bash("cat .env")).Answer != Ask || Consult(other, post).Answer != Allow || Consult(one, post).Answer != Ask {
		t.Error("one user's history reached another, or not its own next call")
	}
	if d := <-recorded; d.UID != 70001 || d.Summary != "cat .env" || len(recorded) != 1 {
		t.Errorf("recorded %+v and %d more", d, len(recorded))
	}
}

func TestNoAnswerDenies(t *testing.T) {
	down := filepath.Join(t.TempDir(), "none")
	full := serve(t, NewDesk(), 70001, func(*Decision) error { return errors.New("full") })
	for _, socket := range []string{down, full} {
		if d := Consult(socket, bash("ls")); d.Answer != Deny || d.Source != Service {
			t.Errorf("got %+v", d)
		}
	}
	if d := Consult(down, &Event{Name: "UserPromptSubmit"}); d != nil {
		t.Errorf("a prompt got %+v", d)
	}
}

func TestBlocked(t *testing.T) {
	desk := NewDesk()
	socket := serve(t, desk, 70001, discard)
	ask := func(agent, id, command string) {
		e := bash(command)
		e.Agent, e.Call = agent, id
		Consult(socket, e)
	}
	earlier := time.Now()
	ask(Claude, "denied", "rm -rf ~")
	ask(Claude, "asked", "cat .env")
	ask(Codex, "cannot-ask", "cat .env")
	ask(Gemini, "", "rm -rf /")
	for want, calls := range map[bool][]transcript.Call{
		true: {{Session: "s", ID: "denied"}, {Session: "s", ID: "cannot-ask"}, {Session: "s", ID: "g", Command: "rm -rf /"}},
		false: {{Session: "s", ID: "asked", Command: "cat .env"}, {Session: "t", ID: "denied"}, {Session: "s", ID: "retry", Command: "rm -rf ~"},
			{Session: "s", ID: "g", Command: "rm -rf /", Ended: earlier}, {Session: "s", ID: "g", Command: "rm -rf /", Typed: true}},
	} {
		for _, call := range calls {
			if desk.Blocked(70001, &call) != want || desk.Blocked(70002, &call) {
				t.Errorf("%+v: want %v", call, want)
			}
		}
	}
}

func TestReplies(t *testing.T) {
	const call = `"session_id":"s","cwd":"/p","tool_name":"Bash","tool_input":{"command":"cat '\u001b[2J/.env'"}}`
	for event, want := range map[string]string{
		`{"hook_event_name":"PreToolUse",` + call:               `"permissionDecision":"ask"`,
		`{"hook_event_name":"PreToolUse","turn_id":"t",` + call: `"permissionDecision":"deny"`,
		"\ufeff" + `{"hook_event_name":"BeforeTool",` + call:    `"decision":"ask"`,
	} {
		e, err := ParseEvent(strings.NewReader(event + "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		if got := string(e.Reply(play(Config{}, e))); !strings.Contains(got, want) || strings.Contains(got, "u001b") {
			t.Errorf("%s: %s", e.Agent, got)
		}
		if got := e.Reply(play(Config{}, bash("ls"))); got != nil {
			t.Errorf("%s: allow is %s", e.Agent, got)
		}
	}
}
