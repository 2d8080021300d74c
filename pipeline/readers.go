package pipeline

import (
	"cmp"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"tracekit/transcript"
)

const (
	// readerPatience is how long a reader may be silent while it owes an answer.
	readerPatience = 20 * time.Second
	// readerTime is how long one answer may hold up the ticks. A transcript can
	// be written faster than it is read.
	readerTime = time.Minute
	// readerPause keeps a reader that cannot work from being started without end.
	readerPause = 2 * time.Second
	// maxLaunches bounds the agents' starts that one request tells of.
	maxLaunches = 256
)

// A reader is the pipeline's end of the process that reads one user's files.
// It never blocks the pipeline, and it starts the process again if that ends.
type reader struct {
	spec readerSpec
	// wake tells the pipeline that there are replies.
	wake func()

	process  *os.Process // nil while there is none
	input    io.Closer
	requests chan request
	replies  chan reply
	started  time.Time

	owed      int // answers that are outstanding
	asked     time.Time
	heard     time.Time // the last sign of life
	changed   bool
	stirred   bool          // its account has done something since the last request
	answered  time.Time     // when the last request that it answered was made
	explained bool          // the last answer was an error
	launches  []agentLaunch // not yet sent
	reported  map[string]time.Time
}

func (r *reader) start() error {
	r.started = time.Now()
	cmd := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{"tracekit", ReaderCommand}, Dir: "/",
		Env: []string{"GOMAXPROCS=1"}, Stderr: os.Stderr,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true}, // out of reach of the terminal's signals
	}
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	requests, replies := make(chan request, 2), make(chan reply, 64)
	r.process, r.input, r.requests, r.replies = cmd.Process, in, requests, replies
	r.owed, r.asked, r.heard, r.changed = 1, r.started, r.started, true
	go func() { // a failed write shows as the end of the replies
		encoder := gob.NewEncoder(in)
		_ = encoder.Encode(r.spec)
		for next := range requests {
			_ = encoder.Encode(next)
		}
	}()
	go func() {
		defer r.wake()
		defer close(replies)
		for decoder := gob.NewDecoder(out); ; r.wake() {
			var next reply
			if decoder.Decode(&next) != nil {
				_ = cmd.Process.Kill()
				_ = cmd.Wait()
				return
			}
			replies <- next
		}
	}()
	return nil
}

// failure returns an error for cause, unless it has been reported lately.
func (r *reader) failure(cause string) error {
	if time.Since(r.reported[cause]) < time.Hour {
		return nil
	}
	if r.reported == nil || len(r.reported) > 16 {
		r.reported = map[string]time.Time{}
	}
	r.reported[cause] = time.Now()
	return fmt.Errorf("reading the transcripts in %s: %s", r.spec.User.Home, cause)
}

// ask requests everything written so far, unless the last request is unanswered.
func (r *reader) ask(last bool) error {
	if r.owed > 0 {
		return nil
	}
	if r.process == nil {
		if time.Since(r.started) < readerPause {
			return nil
		}
		if err := r.start(); err != nil {
			return r.failure(err.Error())
		}
	}
	r.owed, r.asked, r.heard, r.changed, r.stirred = r.owed+1, time.Now(), time.Now(), false, false
	r.requests <- request{r.launches, last}
	r.launches = nil
	return nil
}

// awaited reports whether an answer is owed and still worth waiting for.
func (r *reader) awaited() bool { return r.owed > 0 && time.Since(r.asked) < readerTime }

// take hands over the entries that have arrived, without waiting.
func (r *reader) take(emit func(*transcript.Entry)) (err error) {
	for range cap(r.replies) + 1 {
		select {
		case next, open := <-r.replies:
			err = cmp.Or(r.handle(next, open, emit), err)
		default:
			if r.owed > 0 && time.Since(r.heard) > readerPatience {
				return r.giveUp()
			}
			return err
		}
	}
	return err
}

// await hands over entries until no answer is awaited.
func (r *reader) await(emit func(*transcript.Entry)) (err error) {
	for r.awaited() {
		select {
		case next, open := <-r.replies:
			err = cmp.Or(r.handle(next, open, emit), err)
		case <-time.After(readerPatience):
			return r.giveUp()
		}
	}
	return err
}

func (r *reader) handle(next reply, open bool, emit func(*transcript.Entry)) error {
	r.heard = time.Now()
	switch {
	case !open:
		if r.stop(); r.explained {
			return nil
		}
		return r.failure("its process ended")
	case next.Entry != nil:
		next.Entry.UID = r.spec.User.UID // the reader has parsed hostile input
		emit(next.Entry)
	case next.Done:
		if r.owed, r.explained = max(r.owed-1, 0), next.Error != ""; r.explained {
			return r.failure(next.Error)
		}
		if r.owed == 0 && r.asked.After(r.started) {
			r.answered = r.asked
		}
	default:
		r.changed = true
	}
	return nil
}

func (r *reader) giveUp() error {
	r.stop()
	return r.failure("its process does not answer")
}

func (r *reader) stop() {
	if r.process == nil {
		return
	}
	r.input.Close()
	_ = r.process.Kill()
	close(r.requests)
	go func(replies <-chan reply) {
		for range replies { //nolint:revive // lets the process be reaped
		}
	}(r.replies)
	// One that failed at once is tried again only when something happens.
	r.process, r.replies, r.owed, r.changed = nil, nil, 0, time.Since(r.started) > readerPause
	since := &r.spec.Options.Since
	*since = cmp.Or(*since, r.started)
	if again := r.answered.Add(-callLag); again.After(*since) {
		*since = again
	}
}
