package reader

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"syscall"

	"tracekit/internal/launch"
	"tracekit/internal/tail"
	"tracekit/transcript"
)

// A Home gives the entries of one user's agents, as a [tail.Tailer] does.
type Home interface {
	// Wake receives when Sync has something to do.
	Wake() <-chan struct{}
	// Launched has the next Sync read what applies to an agent that has started.
	Launched(agent tail.Launch, emit func(*transcript.Entry))
	Sync(emit func(*transcript.Entry)) error
	Finish(emit func(*transcript.Entry)) error
	Close() error
}

// Serve gives up root, then reads one user's transcripts for the client at the
// other end of in and out. It ends the process when that goes away.
func Serve(in io.Reader, out io.Writer) error {
	return ServeHome(in, out, openHome, func() { os.Exit(0) })
}

// ServeHome is Serve for the home that open returns. When the client goes away
// it calls left, even in the middle of a long read.
func ServeHome(in io.Reader, out io.Writer, open func(Spec) (Home, error), left func()) error {
	decoder, buffer := gob.NewDecoder(in), bufio.NewWriterSize(out, 64<<10)
	encoder := gob.NewEncoder(buffer)
	send := func(r reply, err error) error {
		if err != nil {
			r.Error = err.Error()
		}
		return cmp.Or(encoder.Encode(r), buffer.Flush())
	}
	var spec Spec
	if err := decoder.Decode(&spec); err != nil {
		return err
	}
	home, err := open(spec)
	if err != nil {
		return send(reply{Done: true}, err)
	}
	defer home.Close()

	requests := make(chan request, maxRequests)
	go func() {
		defer close(requests)
		for {
			var next request
			if decoder.Decode(&next) != nil {
				left()
				return
			}
			requests <- next
		}
	}()
	emit := func(e *transcript.Entry) { _ = encoder.Encode(reply{Entry: e}) } // send reports a broken pipe
	err = send(reply{Done: true}, nil)
	for wake := home.Wake(); err == nil; {
		select {
		case <-wake:
			wake, err = nil, send(reply{Changed: true}, nil)
		case next, open := <-requests:
			if !open {
				return nil
			}
			for _, agent := range next.Launches {
				home.Launched(agent, emit)
			}
			if next.Last {
				return send(reply{Done: true}, home.Finish(emit))
			}
			wake, err = home.Wake(), send(reply{Done: true}, home.Sync(emit))
		}
	}
	return err
}

type realHome struct{ *tail.Tailer }

func openHome(spec Spec) (Home, error) {
	var err error
	if spec.Inside {
		spec.Options.Enter = func() error { return enterRoot(spec.User) }
	} else if err = becomeReaderFor(spec.User); err != nil {
		return nil, fmt.Errorf("give up root: %w", err)
	}
	tailer, err := tail.Home(spec.User.Home, spec.User.UID, spec.Options)
	return realHome{tailer}, err
}

func (h realHome) Launched(agent tail.Launch, emit func(*transcript.Entry)) {
	h.Tailer.Launched(agent)
	agent.Configure(emit)
}

// becomeReaderFor takes the user's access to files, and no more. The real uid
// is another, so the user can neither signal nor trace this process, and the
// sensor does not count it among theirs.
func becomeReaderFor(user launch.User) error {
	if os.Geteuid() != 0 || user.UID == 0 {
		return nil
	}
	nobody := 65534
	if int(user.UID) == nobody {
		nobody--
	}
	groups := make([]int, len(user.Groups))
	for i, gid := range user.Groups {
		groups[i] = int(gid)
	}
	gid := int(user.GID)
	return cmp.Or(
		syscall.Setgroups(groups), syscall.Setresgid(gid, gid, gid), syscall.Setresuid(nobody, int(user.UID), nobody))
}
