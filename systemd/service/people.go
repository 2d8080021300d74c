package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"slices"
	"time"

	"tracekit/internal/proc"
	"tracekit/internal/record"
	"tracekit/pipeline/live"
	"tracekit/pipeline/remote"
	"tracekit/pipeline/taints"
	"tracekit/reconcile"
	"tracekit/report/query"
	"tracekit/systemd/people"
)

const (
	// requestTime is how long a person's request may take to arrive, and admitTime to be admitted.
	requestTime, admitTime = 5 * time.Second, 90 * time.Second
	// maxAncestors bounds the walk up from a peer.
	maxAncestors = 256
)

var (
	errDedicated = errors.New("this account is an agent's own, so its records are for root alone")
	errAgent     = errors.New("this process descends from an agent, and an agent may not read or acknowledge its records")
)

// servePeople answers the people who share an account with their agents.
func (s *service) servePeople(ctx context.Context, listener net.Listener) {
	limits := limiter{users: map[uint32]*allowance{}}
	accept(listener, func(conn net.Conn) {
		peer, err := proc.PeerOf(conn)
		user, refusal := s.person(peer.UID)
		if err == nil && refusal == nil && !limits.admit(user.UID, time.Now()) {
			refusal = errors.New("too many of your requests are open")
		}
		if err != nil || refusal != nil {
			refuse(conn, cmp.Or(err, refusal))
			return
		}
		go func() {
			defer conn.Close()
			defer limits.release(user.UID, 0)
			if err := s.answerPerson(ctx, conn, peer, user); err != nil {
				_ = people.Send(conn, people.Reply{Error: err.Error()}) // the person may have left
			}
		}()
	})
}

// accept hands each connection to take, until the listener is closed.
func accept(listener net.Listener, take func(net.Conn)) {
	for {
		switch conn, err := listener.Accept(); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of descriptors or memory
			time.Sleep(100 * time.Millisecond)
		default:
			take(conn)
		}
	}
}

func refuse(conn net.Conn, why error) {
	_ = people.Send(conn, people.Reply{Error: why.Error()}) // it fits in the socket's buffer
	conn.Close()
	time.Sleep(time.Millisecond) // a flood must not buy a core
}

// person returns the watched user with a uid, if a person uses that account.
func (s *service) person(uid uint32) (record.User, error) {
	for _, user := range s.settings.Load().Pipeline.Config.Users {
		if user.UID == uid && !user.Shared {
			return user, errDedicated
		}
		if user.UID == uid {
			return user, nil
		}
	}
	return record.User{}, people.ErrNotWatched
}

func (s *service) answerPerson(ctx context.Context, conn net.Conn, peer proc.Peer, user record.User) error {
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	var request people.Request
	_ = conn.SetReadDeadline(time.Now().Add(requestTime))
	if err := json.NewDecoder(io.LimitReader(conn, people.MaxRequest)).Decode(&request); err != nil {
		return err
	}
	_ = conn.SetReadDeadline(time.Time{})
	w, err := s.admit(ctx, peer)
	if err != nil {
		return err
	}
	tainted, err := taints.Open(s.settings.Load().Paths.State).List()
	if err != nil {
		return err
	}
	admitted := people.Reply{User: &user, Hooks: w.Config.Hooks, Failing: s.metrics.failing.Load()}
	admitted.Tainted = slices.DeleteFunc(tainted, func(t reconcile.Taint) bool { return t.UID != user.UID })
	if err := people.Send(conn, admitted); err != nil {
		return err
	}
	switch {
	case request.Sensor:
		_ = remote.Lend(conn, peer, w.Config.Hooks) // it tells the borrower itself
	case request.Query != nil:
		result, err := s.query(ctx, conn, w, *request.Query, user)
		if err == nil && len(result.Acked) > 0 {
			err = store(ctx, w, record.Ack{
				Time: time.Now(), By: user.Name, UID: user.UID, Why: request.Why, Actions: result.Acked, Personal: true,
			})
		}
		return people.Finish(conn, result, err)
	}
	return nil
}

// admit returns the watch at work, unless the peer is an agent's.
func (s *service) admit(ctx context.Context, peer proc.Peer) (*live.Watch, error) {
	ctx, cancel := context.WithTimeout(ctx, admitTime)
	defer cancel()
	line := ancestry(peer.PID)
	w := s.awaitWatch(ctx)
	if w == nil {
		return nil, live.ErrBusy
	}
	var descends bool
	var err error
	busy := w.AfterRound(ctx, func() { descends, err = s.anyWatched(w, line) })
	if err := cmp.Or(busy, err); err != nil {
		return nil, err
	}
	// A process that connects, hands the socket on and ends is no longer among the watched.
	if descends || len(line) == 0 || !line[0].Lives() || !line[0].RunsAs(peer.UID) {
		return nil, errAgent
	}
	return w, nil
}

// ancestry returns a process and then its ancestors.
func ancestry(pid uint32) (line []proc.Process) {
	for p, lives := proc.Find(pid); lives && len(line) < maxAncestors; p, lives = proc.Find(p.Parent) {
		line = append(line, p)
	}
	return line
}

// anyWatched reports whether any process of a line is among the watched. Of a shared
// account those are the agents and their descendants, also the orphaned ones. The
// ancestors matter only where the sensor has lost a fork.
func (s *service) anyWatched(w *live.Watch, line []proc.Process) (bool, error) {
	ids, err := s.sensor.Processes()
	return slices.ContainsFunc(line, func(p proc.Process) bool { return w.Engine.Lives(ids[p.PID]) }), err
}

// query has the signer's side answer a question about one user's records.
func (s *service) query(
	ctx context.Context, conn net.Conn, w *live.Watch, q query.Request, user record.User,
) (query.Result, error) {
	if q.Filter.UID != nil && *q.Filter.UID != user.UID {
		return query.Result{}, errors.New("only root may read another user's records")
	}
	q.Filter.UID = &user.UID
	_ = w.Records.Sync(ctx) // a ledger that cannot be written can still be read
	reading, err := net.Dial("unix", s.settings.Load().Paths.QuerySocket())
	if err != nil {
		return query.Result{}, err
	}
	defer reading.Close()
	if err := people.Send(reading, q); err != nil {
		return query.Result{}, err
	}
	go func() {
		_, _ = conn.Read(make([]byte, 1)) // which returns when the person wants no more
		_ = reading.(*net.UnixConn).CloseWrite()
	}()
	return people.Collect(json.NewDecoder(reading), people.Output(conn))
}

func store(ctx context.Context, w *live.Watch, ack record.Ack) (err error) {
	busy := w.Do(ctx, func() { err = w.Records.Ack(ack) })
	return cmp.Or(busy, err, w.Records.Sync(ctx))
}
