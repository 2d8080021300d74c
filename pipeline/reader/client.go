package reader

import (
	"cmp"
	"encoding/gob"
	"fmt"
	"io"
	"time"

	"tracekit/internal/tail"
	"tracekit/transcript"
)

const (
	// CallLag is how much older than its effects the stamp of a call may be.
	CallLag = time.Minute
	// patience is how long a reader may be silent while it owes an answer.
	patience = 20 * time.Second
	// answerTime is how long one answer may hold up the ticks. A transcript can
	// be written faster than it is read.
	answerTime = time.Minute
	// restartPause keeps a reader that cannot work from being started without end.
	restartPause = 2 * time.Second
	// maxLaunches bounds the agents' starts that one request tells of.
	maxLaunches = 256
	// maxRequests is more than are ever unanswered.
	maxRequests = 2
)

// A Client is the pipeline's end of the process that reads one user's files. It
// is for one goroutine. Its errors do not end its work, and repeat at most hourly.
type Client struct {
	Spec Spec
	Dial Dial
	// Emit gets each entry, on the caller's goroutine.
	Emit func(*transcript.Entry)
	// Wake is called on another goroutine when there is something to Take.
	Wake func()

	conn     io.Closer // nil while there is no reader
	requests chan request
	replies  chan reply
	started  time.Time

	owed      int // answers that are outstanding
	asked     time.Time
	heard     time.Time // the last sign of life
	answered  time.Time // when the last request that it answered was made
	changed   bool
	last      bool          // the last request was to be the last
	explained bool          // the last answer was an error
	launches  []tail.Launch // not yet sent
	reported  map[string]time.Time
	// These say that the present reader has been sent a request, and has answered one.
	requested, worked bool
}

// Start starts the reader.
func (c *Client) Start() error {
	c.started = time.Now()
	conn, err := c.Dial()
	if err != nil {
		return err
	}
	c.conn, c.requests, c.replies = conn, make(chan request, maxRequests), make(chan reply, 64)
	c.owed, c.asked, c.heard, c.changed = 1, c.started, c.started, true
	c.requested, c.worked = false, false
	go send(conn, c.Spec, c.requests)
	go receive(conn, c.replies, c.Wake)
	return nil
}

// send ignores errors, since a failed write shows as the end of the replies.
func send(w io.Writer, spec Spec, requests <-chan request) {
	encoder := gob.NewEncoder(w)
	_ = encoder.Encode(spec)
	for next := range requests {
		_ = encoder.Encode(next)
	}
}

func receive(r io.Reader, replies chan<- reply, wake func()) {
	defer wake()
	defer close(replies)
	decoder := gob.NewDecoder(r)
	for {
		var next reply
		if decoder.Decode(&next) != nil {
			return
		}
		replies <- next
		wake()
	}
}

// Launched has the next request tell of an agent that has started.
func (c *Client) Launched(agent tail.Launch) {
	if len(c.launches) < maxLaunches {
		c.launches = append(c.launches, agent)
	}
}

// Changed reports whether a request would bring something.
func (c *Client) Changed() bool { return c.changed }

// Owes reports whether a request is unanswered.
func (c *Client) Owes() bool { return c.owed > 0 }

// Awaited reports whether an answer is owed and still worth waiting for.
func (c *Client) Awaited() bool { return c.Owes() && time.Since(c.asked) < answerTime }

// Ask requests everything written so far, unless the last request is unanswered.
func (c *Client) Ask() error { return c.ask(false) }

// CatchUp emits everything written so far, and waits for it.
func (c *Client) CatchUp() error { return cmp.Or(c.await(), c.ask(false), c.await()) }

// Finish is the last CatchUp. It also has every byte checked that was read before.
func (c *Client) Finish() error {
	defer c.Stop()
	err := c.await()
	if c.conn == nil {
		c.started = time.Time{} // there is no later chance to wait for
	}
	return cmp.Or(err, c.ask(true), c.await())
}

func (c *Client) ask(last bool) error {
	if c.Owes() {
		return nil
	}
	if c.conn == nil {
		if time.Since(c.started) < restartPause {
			return nil
		}
		if err := c.Start(); err != nil {
			return c.failure(err.Error())
		}
	}
	c.owed, c.asked, c.heard, c.changed, c.last = c.owed+1, time.Now(), time.Now(), false, last
	c.requests <- request{c.launches, last}
	c.launches, c.requested = nil, true
	return nil
}

// Take emits the entries that have arrived, without waiting.
func (c *Client) Take() (err error) {
	for range cap(c.replies) + 1 {
		select {
		case next, open := <-c.replies:
			err = cmp.Or(c.handle(next, open), err)
		default:
			if c.Owes() && time.Since(c.heard) > patience {
				return c.replace("its process does not answer")
			}
			return err
		}
	}
	return err
}

// await emits entries until no answer is awaited.
func (c *Client) await() (err error) {
	for c.Awaited() {
		select {
		case next, open := <-c.replies:
			err = cmp.Or(c.handle(next, open), err)
		case <-time.After(patience):
			return c.replace("its process does not answer")
		}
	}
	return err
}

func (c *Client) handle(next reply, open bool) error {
	c.heard = time.Now()
	switch {
	case !open:
		if c.explained {
			c.Stop()
			return nil
		}
		return c.replace("its process ended")
	case next.Entry != nil:
		next.Entry.UID = c.Spec.User.UID // the reader has parsed hostile input
		c.Emit(next.Entry)
	case next.Done:
		c.owed, c.explained = max(c.owed-1, 0), next.Error != ""
		if c.explained {
			return c.failure(next.Error)
		}
		if c.owed == 0 && c.requested {
			c.answered, c.worked = c.asked, true
		}
	default:
		c.changed = true
	}
	return nil
}

// replace stops a reader that has failed. If it had worked before, the next one is
// asked at once, so that no tick passes the calls that it had yet to send.
func (c *Client) replace(cause string) error {
	worked := c.worked
	c.Stop()
	if !worked {
		return c.failure(cause)
	}
	c.started = time.Time{}
	return cmp.Or(c.failure(cause), c.ask(c.last))
}

// failure returns an error for cause, unless it has been reported lately.
func (c *Client) failure(cause string) error {
	if time.Since(c.reported[cause]) < time.Hour {
		return nil
	}
	if c.reported == nil || len(c.reported) > 16 {
		c.reported = map[string]time.Time{}
	}
	c.reported[cause] = time.Now()
	return fmt.Errorf("reading the transcripts in %s: %s", c.Spec.User.Home, cause)
}

// Stop ends the reader. A later one reads again what this one may have missed.
func (c *Client) Stop() {
	if c.conn == nil {
		return
	}
	c.conn.Close()
	close(c.requests)
	go func(replies <-chan reply) {
		for range replies { //nolint:revive // lets receive end
		}
	}(c.replies)
	// One that failed at once is tried again only when something happens.
	c.conn, c.replies, c.owed, c.changed = nil, nil, 0, time.Since(c.started) > restartPause
	since := &c.Spec.Options.Since
	*since = cmp.Or(*since, c.started)
	if again := c.answered.Add(-CallLag); again.After(*since) {
		*since = again
	}
}
