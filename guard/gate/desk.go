package gate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"tracekit/transcript"
)

// Limits of a Desk. Past them the least recently used entry goes.
const (
	maxCallers  = 256
	maxSessions = 64 // of one caller
	maxBlocked  = 1024
)

// hookTime is how long a hook waits for the service before it denies.
const hookTime = 25 * time.Second

// A Desk answers the hooks of a host's users, and keeps each user's sessions
// apart. It is safe for concurrent use.
type Desk struct {
	*Gate

	mu      sync.Mutex
	callers recent[uint32, *caller]
}

// NewDesk returns a desk with the default policy.
func NewDesk() *Desk { return &Desk{Gate: New(Config{})} }

type caller struct {
	home     func() string
	sessions recent[string, *History]
	blocked  []blocked
}

type blocked struct {
	session, call string
	subject       [sha256.Size]byte
	time          time.Time
}

// recent is a small table with its least recently used entry first.
type recent[K comparable, V any] []entry[K, V]

type entry[K comparable, V any] struct {
	key   K
	value V
}

func (r recent[K, V]) index(key K) int {
	return slices.IndexFunc(r, func(e entry[K, V]) bool { return e.key == key })
}

// use returns the value of key, which is fresh if there was none.
func (r *recent[K, V]) use(key K, fresh V, limit int) V {
	if i := r.index(key); i >= 0 {
		fresh = (*r)[i].value
		*r = slices.Delete(*r, i, i+1)
	}
	*r = appendCapped(*r, entry[K, V]{key, fresh}, limit)
	return fresh
}

// Answer decides what [Consult] sent for the user uid, and returns the reply.
// A call whose decision cannot be recorded is denied.
func (d *Desk) Answer(ctx context.Context, uid uint32, request []byte, record func(*Decision) error) []byte {
	decision := d.decide(ctx, uid, request)
	if decision != nil {
		decision.UID = uid
		if err := record(decision); err != nil {
			decision = Refusal("the service cannot record the decision")
		}
	}
	reply, _ := json.Marshal(decision) // an empty reply denies
	return reply
}

func (d *Desk) decide(ctx context.Context, uid uint32, request []byte) *Decision {
	e, err := ParseEvent(bytes.NewReader(request))
	if err != nil {
		return Refusal(clip(d.mask.String(err.Error()), maxSummary))
	}
	d.mu.Lock()
	c := d.callers.use(uid, &caller{home: sync.OnceValue(func() string { return homeOf(uid) })}, maxCallers)
	history := c.sessions.use(clip(e.Session, maxSummary), new(History), maxSessions)
	d.mu.Unlock()

	decision := d.Decide(ctx, e, c.home(), history)
	if decision == nil {
		return nil
	}
	next := blocked{decision.Session, decision.Call, sha256.Sum256([]byte(decision.subject)), decision.Time}
	d.mu.Lock()
	defer d.mu.Unlock()
	// With no id to tell two calls apart, a later answer replaces the earlier.
	c.blocked = slices.DeleteFunc(c.blocked, func(b blocked) bool {
		return b.call == "" && b.session == next.session && b.subject == next.subject
	})
	if decision.Blocks() {
		c.blocked = appendCapped(c.blocked, next, maxBlocked)
	}
	return decision
}

func homeOf(uid uint32) string {
	if u, err := user.LookupId(strconv.FormatUint(uint64(uid), 10)); err == nil {
		return u.HomeDir
	}
	return ""
}

// Blocked reports whether the desk told that user's agent not to run call.
// Reconciling the call as denied makes it a GAP if it ran anyway.
func (d *Desk) Blocked(uid uint32, call *transcript.Call) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := d.callers.index(uid)
	if i < 0 || call.Typed {
		return false
	}
	subject := strings.TrimSpace(call.Command)
	if len(call.Changes) > 0 {
		subject = call.Changes[0].Path
	}
	return slices.ContainsFunc(d.callers[i].value.blocked, func(b blocked) bool {
		if b.session != call.Session || b.call != "" {
			return b.session == call.Session && b.call == call.ID
		}
		// The same command may have been allowed earlier in the session.
		return subject != "" && b.subject == sha256.Sum256([]byte(subject)) && (call.Ended.IsZero() || call.Ended.After(b.time))
	})
}

// Consult has the service at socket decide an event. If it does not, the call
// is denied. The result is nil for an event that is no tool call.
func Consult(socket string, e *Event) *Decision {
	d, err := consult(socket, e)
	switch {
	case !e.IsCall():
		return nil
	case err != nil:
		return Refusal(fmt.Sprintf("the service is installed and gave no answer, so nothing may run; see `tracekit status` (%v)", err))
	}
	return d
}

func consult(socket string, e *Event) (*Decision, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket, Net: "unix"})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	out := json.NewEncoder(conn)
	out.SetEscapeHTML(false)
	if err := errors.Join(conn.SetDeadline(time.Now().Add(hookTime)), out.Encode(e), conn.CloseWrite()); err != nil {
		return nil, err
	}
	d := new(Decision)
	if err := json.NewDecoder(conn).Decode(d); errors.Is(err, io.EOF) || err == nil && d.Answer == "" {
		return nil, errors.New("too many calls, or too large a call")
	} else if err != nil {
		return nil, err
	}
	return d, nil
}
