package service

import (
	"cmp"
	"context"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/hook"
	"tracekit/internal/launch"
	"tracekit/internal/proc"
	"tracekit/internal/record"
	"tracekit/pipeline/live"
	"tracekit/signer/session"
)

// The limits of the hook socket. Each watched user has an allowance, so that no
// user can use up another's.
const (
	hookUnit     = 64 << 10 // each further unit of a request's size counts as a request
	hookRate     = 50       // requests a second, after a burst
	hookBurst    = 200
	hookParallel = 16
	hookReadTime = 2 * time.Second
	hookTime     = 20 * time.Second
)

// serveHooks takes one request on each connection, up to the client's
// half-close. A request that it refuses gets an empty reply.
func (s *service) serveHooks(ctx context.Context, listener net.Listener) {
	limits := limiter{users: map[uint32]*allowance{}}
	accept(listener, func(conn net.Conn) {
		peer, err := proc.PeerOf(conn)
		account := otherUsers
		if s.watches(peer.UID) {
			account = peer.UID
		}
		if err != nil || !limits.admit(account, time.Now()) {
			s.metrics.refused.Add(1)
			conn.Close()
			time.Sleep(200 * time.Microsecond) // a flood must not buy a core
			return
		}
		go func() {
			defer conn.Close()
			limits.release(account, s.answerHook(ctx, conn, peer.UID))
		}()
	})
}

// answerHook returns the size of the request, which is an untrusted claim.
func (s *service) answerHook(ctx context.Context, conn net.Conn, uid uint32) int {
	_ = conn.SetDeadline(time.Now().Add(hookReadTime))
	request, err := io.ReadAll(io.LimitReader(conn, hook.MaxEvent+1))
	if err != nil || len(request) > hook.MaxEvent {
		s.metrics.refused.Add(1)
		return len(request)
	}
	ctx, cancel := context.WithTimeout(ctx, hookTime)
	defer cancel()
	reply := s.gate.Answer(ctx, uid, request, func(d *decision.Decision) (err error) {
		w := s.awaitWatch(ctx)
		if w == nil {
			return live.ErrBusy
		}
		if !s.watches(uid) { // another account must not be able to fill the ledger
			return nil
		}
		busy := w.Do(ctx, func() { err = w.Records.Other(record.TypeDecision, session.Topic(d.Session), d) })
		return cmp.Or(busy, err)
	})
	_ = conn.SetDeadline(time.Now().Add(hookReadTime))
	_, _ = conn.Write(reply) // a client that has left needs no answer
	return len(request)
}

func (s *service) watches(uid uint32) bool {
	return slices.ContainsFunc(s.settings.Load().Accounts, func(u launch.User) bool { return u.UID == uid })
}

// awaitWatch returns the watch at work, waiting through a start or a reload.
func (s *service) awaitWatch(ctx context.Context) *live.Watch {
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if w := s.watch.Load(); w != nil {
			return w
		}
	}
	return nil
}

// otherUsers stands for every uid that is not watched. One user can command
// thousands of subordinate uids, so they share one allowance.
const otherUsers = ^uint32(0)

// A limiter is a token bucket for each uid.
type limiter struct {
	mu    sync.Mutex
	users map[uint32]*allowance
}

type allowance struct {
	tokens float64
	at     time.Time
	open   int
}

func (l *limiter) admit(uid uint32, now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.users[uid]
	if a == nil {
		a = &allowance{tokens: hookBurst, at: now}
		l.users[uid] = a
	}
	a.tokens, a.at = min(hookBurst, a.tokens+now.Sub(a.at).Seconds()*hookRate), now
	if a.tokens < 1 || a.open >= hookParallel {
		return false
	}
	a.tokens--
	a.open++
	return true
}

func (l *limiter) release(uid uint32, size int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.users[uid].open--
	l.users[uid].tokens -= float64(size / hookUnit)
}
