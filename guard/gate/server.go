package gate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"os/user"
	"strconv"
	"strings"
	"sync"
	"time"

	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/hook"
	"tracekit/guard/gate/risk"
	"tracekit/internal/recent"
	"tracekit/transcript"
)

// A server keeps at least this many of the latest users, and sessions of each.
const (
	maxCallers  = 256
	maxSessions = 64
)

// A Server answers the hooks of a host's users, and keeps each user's sessions
// apart. It is safe for concurrent use.
type Server struct {
	*Gate
	// OnStop, if set, returns why a user's agent may not yet end its turn, or "".
	OnStop func(ctx context.Context, uid uint32, e *transcript.HookEvent) string

	root    string // of the agents' managed settings
	started time.Time

	mu        sync.Mutex
	callers   recent.Map[uint32, *caller]
	installed map[string]installation
	skipped   map[string]time.Time
}

// NewServer returns a server with the default policy, for the host whose files are under root.
func NewServer(root string) *Server {
	return &Server{
		Gate: New(Config{}), root: root, started: time.Now(),
		installed: map[string]installation{}, skipped: map[string]time.Time{},
	}
}

type caller struct {
	home     func() string
	sessions recent.Map[digest, *risk.History]
	answers
}

type digest = [sha256.Size]byte

// Answer decides what [hook.Event.Relay] sent for the user uid, and returns the
// reply. A call whose decision cannot be recorded is denied.
func (s *Server) Answer(ctx context.Context, uid uint32, request []byte, record func(*decision.Decision) error) []byte {
	if string(request) == warningsRequest && uid == 0 {
		return []byte(strings.Join(s.Warnings(), "\n"))
	}
	var d *decision.Decision
	e, err := hook.Read(bytes.NewReader(request), "")
	switch {
	case err != nil:
		d = decision.Refusal(s.brief(err.Error()))
	case e.Kind == transcript.HookStop:
		return encode(s.stop(ctx, uid, e))
	default:
		d = s.decide(ctx, uid, e)
	}
	if d == nil {
		return nil
	}
	d.UID = uid
	if err := record(d); err != nil {
		d = decision.Refusal("the service cannot record the decision")
	}
	return encode(d)
}

func encode(d *decision.Decision) []byte {
	reply, _ := json.Marshal(d) // an empty reply denies
	return reply
}

func (s *Server) stop(ctx context.Context, uid uint32, e *hook.Event) *decision.Decision {
	if s.OnStop == nil {
		return nil
	}
	if reason := s.OnStop(ctx, uid, &e.HookEvent); reason != "" {
		return &decision.Decision{Answer: decision.Deny, Reason: reason}
	}
	return nil
}

func (s *Server) decide(ctx context.Context, uid uint32, e *hook.Event) *decision.Decision {
	c, history := s.session(uid, e.Session)
	if e.Kind != transcript.HookCall && e.Kind != transcript.HookAsking {
		return s.Decide(ctx, e, c.home(), history)
	}
	use := e.Use()
	var d *decision.Decision
	if e.Kind == transcript.HookCall {
		d = s.DecideUse(ctx, &e.HookEvent, use, c.home(), history)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if d == nil {
		c.noteAsking(&use.Call)
	} else {
		d.Lasts = d.Act != "" && use.ID != ""
		c.noteAnswer(&use.Call, d)
	}
	return d
}

// session returns what is kept for a user, and the history of one of their sessions.
func (s *Server) session(uid uint32, session string) (*caller, *risk.History) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, ok := s.callers.Use(uid, maxCallers)
	if !ok {
		c = &caller{home: sync.OnceValue(func() string { return homeOf(uid) })}
		s.callers.Put(uid, c, maxCallers)
	}
	key := sha256.Sum256([]byte(session))
	history, ok := c.sessions.Use(key, maxSessions)
	if !ok {
		history = new(risk.History)
		c.sessions.Put(key, history, maxSessions)
	}
	return c, history
}

func homeOf(uid uint32) string {
	if u, err := user.LookupId(strconv.FormatUint(uint64(uid), 10)); err == nil {
		return u.HomeDir
	}
	return ""
}
