package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"tracekit/claim/prose"
	"tracekit/guard/gate/decision"
	"tracekit/transcript"
)

// relayTime is how long a hook waits for the server.
const relayTime = 25 * time.Second

// Relay has the server at socket decide the event. A call that gets no answer
// is denied. For other kinds of event the result is nil unless the server objects.
func (e *Event) Relay(socket string) *decision.Decision {
	if e.Kind == transcript.HookStop && !e.Repeated {
		statement := prose.Read(e.Text)
		e.Statement = &statement
	}
	claimsNothing := e.Kind == transcript.HookStop && (e.Repeated || len(e.Statement.Claims) == 0)
	if e.Kind == 0 || claimsNothing {
		return nil
	}
	d, err := e.ask(socket)
	switch {
	case err == nil:
		return d
	case e.Kind != transcript.HookCall:
		return nil
	}
	const down = "the service is installed and gave no answer, so nothing may run; see `tracekit status` (%v)"
	return decision.Refusal(fmt.Sprintf(down, err))
}

// ask sends the event with its agent's name added, and returns the server's decision, if any.
func (e *Event) ask(socket string) (*decision.Decision, error) {
	request := fmt.Sprintf("%s,%q:%q", strings.TrimSuffix(e.text, "}"), agentKey, e.Agent)
	if e.Statement != nil {
		claims, _ := json.Marshal(e.Statement) // both always encode
		quoted, _ := json.Marshal(string(claims))
		request += fmt.Sprintf(",%q:%s", statementKey, quoted)
	}
	reply, err := Exchange(socket, request+"}")
	if err != nil {
		return nil, err
	}
	d := new(decision.Decision)
	switch {
	case json.Unmarshal(reply, d) != nil || d.Answer == "":
		return nil, errors.New("too many calls, or too large a call")
	case e.Kind != transcript.HookCall && d.Source == decision.Service:
		return nil, errors.New(d.Reason)
	}
	return d, nil
}

// Exchange sends one request to the server at socket, and returns its reply.
// Each side ends its text by closing its half of the connection.
func Exchange(socket, request string) ([]byte, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket, Net: "unix"})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(relayTime)); err != nil {
		return nil, err
	}
	_, err = io.WriteString(conn, request)
	if err := errors.Join(err, conn.CloseWrite()); err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(conn, MaxEvent))
}
