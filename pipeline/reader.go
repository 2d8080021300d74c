package pipeline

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

// ReaderCommand is the argument with which a live pipeline starts this program
// again, once for each user. That process must call [ServeReader].
const ReaderCommand = "read-transcripts"

// A readerSpec is the first message to a reader.
type readerSpec struct {
	User    launch.User
	Options tail.Options
}

// A request asks a reader for everything written so far.
type request struct {
	// Launches are the agents that have started since the last request.
	Launches []agentLaunch
	// Last also asks for a check of everything read, and ends the reader.
	Last bool
}

// A reply has one field set.
type reply struct {
	Entry *transcript.Entry
	// Changed says that a request would bring something. It comes once between requests.
	Changed bool
	// Done ends the answer to a request, or to the spec. Error may come with it.
	Done  bool
	Error string
}

// ServeReader gives up root, then reads one user's transcripts for the pipeline
// at the other end of in and out, until that goes away.
func ServeReader(in io.Reader, out io.Writer) error {
	decoder, buffer := gob.NewDecoder(in), bufio.NewWriterSize(out, 64<<10)
	encoder := gob.NewEncoder(buffer)
	finish := func(r reply, err error) error {
		if err != nil {
			r.Error = err.Error()
		}
		return cmp.Or(encoder.Encode(r), buffer.Flush())
	}
	var spec readerSpec
	if err := decoder.Decode(&spec); err != nil {
		return err
	}
	if err := becomeReaderFor(spec.User); err != nil {
		return finish(reply{Done: true}, fmt.Errorf("give up root: %w", err))
	}
	tailer, err := tail.Home(spec.User.Home, spec.User.UID, spec.Options)
	if failed := finish(reply{Done: true}, err); err != nil || failed != nil {
		return failed
	}
	defer tailer.Close()

	requests := make(chan request)
	go func() {
		for {
			var r request
			if decoder.Decode(&r) != nil {
				os.Exit(0) // also from the middle of a long read
			}
			requests <- r
		}
	}()
	emit := func(e *transcript.Entry) { _ = encoder.Encode(reply{Entry: e}) } // finish reports a broken pipe
	for wake := tailer.Wake(); err == nil; {
		select {
		case <-wake:
			wake, err = nil, finish(reply{Changed: true}, nil)
		case r := <-requests:
			for _, agent := range r.Launches {
				tailer.AddProject(agent.Cwd)
				agent.configure(emit)
			}
			if r.Last {
				return finish(reply{Done: true}, tailer.Finish(emit))
			}
			wake, err = tailer.Wake(), finish(reply{Done: true}, tailer.Sync(emit))
		}
	}
	return err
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
	return cmp.Or(syscall.Setgroups(groups), syscall.Setresgid(gid, gid, gid), syscall.Setresuid(nobody, int(user.UID), nobody))
}
