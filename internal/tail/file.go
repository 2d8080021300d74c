package tail

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tracekit/transcript"
)

// recheckRatio is how many times longer than a full check of a file takes we wait
// before the next. It keeps the cost of a long session in step with its duration.
const recheckRatio = 400

var errUnknownFormat = errors.New("not a transcript of an agent that tracekit knows, nor tool-call messages")

// A reader reads one open transcript as it changes.
type reader interface {
	// read parses what is new. With check, it first makes sure that what it read
	// before is unchanged.
	read(check bool) error
}

// A file is a transcript, which is followed through renames, rewrites and
// compression.
type file struct {
	t     *Tailer
	rule  *rule
	path  string
	stamp stamp

	// oldSize and oldTime bound the backlog, if the file has one.
	oldSize int64
	oldTime time.Time
	// backlog is set while the backlog is parsed.
	backlog bool
	// oldLines is how many lines of the backlog have been parsed.
	oldLines int

	// The rest is set while the file is active.
	fd     *os.File
	reader reader
	agent  *transcript.Agent
	parser transcript.Parser
	log    *transcript.Log
	// held are the entries that wait for the format and session to be known.
	held      []*transcript.Entry
	announced bool
	place     *transcript.Entry
	cwd       string
	// refused is why the file was last not opened, which is said once.
	refused string

	// checkAt is when a full check is next allowed, and unchecked says that one is wanted.
	checkAt   time.Time
	unchecked bool
	// doubtAt is when a file that is gone, or lacks calls, stops being given time.
	doubtAt   time.Time
	rereading bool
	// silent is set while what was emitted before is parsed again.
	silent bool
	// speakAt is when a message that no call has followed counts as ending its turn.
	speakAt time.Time
}

// markOld makes the file's present content its backlog.
func (f *file) markOld(now time.Time) {
	f.oldTime = now
	if !strings.HasSuffix(f.path, packedExt) {
		f.oldSize = f.stamp.size
	}
}

// is reports whether a file with our inode number is ours, and not a new one
// that was given the number after ours was removed.
func (f *file) is(st stamp) bool {
	return f.fd != nil || st.size == f.stamp.size && st.mtime == f.stamp.mtime
}

// due returns when the file needs another look although it has not changed.
func (f *file) due() time.Time {
	due := f.doubtAt
	if due.IsZero() && f.unchecked {
		due = f.checkAt
	}
	if due.IsZero() || !f.speakAt.IsZero() && f.speakAt.Before(due) {
		return f.speakAt
	}
	return due
}

// waiting starts the grace period, and reports whether it is still running.
func (f *file) waiting() bool {
	if f.doubtAt.IsZero() {
		f.doubtAt = time.Now().Add(grace)
	}
	if f.t.final || !time.Now().Before(f.doubtAt) {
		f.doubtAt = time.Time{}
		return false
	}
	return true
}

// unfinished reports whether a file that does not parse may still be in the
// middle of a write, and has it looked at again if so.
func (f *file) unfinished() bool {
	f.rereading = true
	return f.waiting()
}

// update brings the file up to date with what is now at path.
func (f *file) update(path string, st stamp) error {
	if f.reader == nil && f.resting(path, st) {
		return nil
	}
	if f.reader != nil && st.inode != f.stamp.inode {
		_ = f.reader.read(false) // its last lines, if they can still be had
		if now, _ := stampOf(f.fd.Stat()); now.linked && f.agent != nil && f.agent.Files.Dir == "" {
			f.log.Flush()
			f.release() // a log of plain messages was rotated
			f.oldSize, f.oldTime = 0, time.Time{}
		}
	}
	if st.ino == 0 {
		f.speakAt = time.Time{}
		f.gone()
		return nil
	}
	if !f.rereading {
		f.doubtAt = time.Time{}
	}
	if path != f.path || st.inode != f.stamp.inode {
		f.announced = false
	}
	replaced := f.reader == nil || st.inode != f.stamp.inode
	f.path, f.stamp, f.place = path, st, nil
	if replaced {
		if err := f.open(); err != nil {
			return f.unopened(err)
		}
	}
	return f.report(f.read(replaced))
}

// unopened handles a path that holds something which cannot be opened.
func (f *file) unopened(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		f.gone()
		return nil
	}
	if f.log != nil && f.log.Len() > 0 {
		f.announced = true
		cause := "the transcript was replaced: " + err.Error()
		f.send(&transcript.Entry{Type: transcript.Altered, Session: f.log.Session, Cause: cause})
		f.release()
		f.refused = err.Error()
	}
	return f.report(err)
}

// resting reports whether a file that is not active may stay unread: it is as it
// was, or its agent has compressed it.
func (f *file) resting(path string, st stamp) bool {
	old := !f.oldTime.IsZero()
	if st.ino == 0 || f.stamp.ino == 0 || namesStore(path) {
		return false
	}
	if st.inode == f.stamp.inode && st.size == f.stamp.size && st.mtime == f.stamp.mtime && (old || st == f.stamp) ||
		old && strings.HasSuffix(path, packedExt) {
		f.path, f.stamp = path, st
		return true
	}
	return false
}

func (f *file) gone() {
	if f.log != nil && f.log.Len() > 0 {
		if f.waiting() {
			return
		}
		f.backlog = false
		f.send(&transcript.Entry{Type: transcript.Removed, Session: f.log.Session, Cause: "the transcript was removed"})
	}
	f.release()
	delete(f.t.files, stem(f.path))
}

func (f *file) open() error {
	fd, err := f.rule.openTranscript(f.path)
	if err != nil {
		f.stamp.inode = inode{} // so that it is tried again
		return err
	}
	f.stamp, _ = stampOf(fd.Stat())
	if f.fd != nil {
		f.fd.Close()
	}
	f.fd = fd
	if f.log == nil {
		f.log = &transcript.Log{
			Emit: f.send, Path: f.path, Outputs: f.t.opts.Outputs, Copied: f.t.copies.checker(stem(f.path)),
		}
		f.setAgent(f.rule.agent)
	} else {
		f.rewind()
	}
	f.reader = newReader(f)
	return nil
}

func (f *file) setAgent(agent *transcript.Agent) {
	f.agent = agent
	if agent == nil {
		return
	}
	f.parser = agent.New(f.log)
	for dir, n := f.path, 0; agent.Files.Cwd != "" && f.log.Cwd == "" && n < 4; n++ {
		dir = filepath.Dir(dir)
		data, _ := f.rule.home.readSmall(filepath.Join(dir, agent.Files.Cwd), 1<<20)
		f.log.Cwd = strings.TrimSpace(string(data))
	}
}

// rewind starts a new reading, to be compared with the earlier ones.
func (f *file) rewind() {
	f.log.Rewind()
	f.rereading = true
	f.setAgent(f.agent)
}

func (f *file) read(fresh bool) error {
	start := time.Now()
	check := fresh || f.t.final || !start.Before(f.checkAt)
	line := f.log.Line
	f.place = nil
	err := f.reader.read(check)
	f.unchecked = !check
	if check {
		f.checkAt = time.Now()
		if !fresh {
			f.checkAt = f.checkAt.Add(min(recheckRatio*time.Since(start), time.Minute))
		}
	}
	f.backlog = false
	if f.agent != nil {
		_, isText := f.reader.(*text)
		neverWritten := isText && !f.announced && f.stamp.size == 0
		f.announce()
		f.flush(f.log.Line != line)
		f.announced = !neverWritten // its first line may name the session
	} else if err == nil && f.t.final {
		err = errUnknownFormat
	}
	return err
}

// flush ends what the log waits for, when nothing more will come or an agent that
// does not mark the end of its turns has paused.
func (f *file) flush(grew bool) {
	switch now := time.Now(); {
	case f.t.final:
		f.log.Flush()
	case !f.log.Drafting() || f.agent.Pause == 0:
	case grew || f.speakAt.IsZero():
		f.speakAt = now.Add(f.agent.Pause)
	case !now.Before(f.speakAt):
		f.log.Speak()
	}
	if !f.log.Drafting() {
		f.speakAt = time.Time{}
	}
}

// settle ends a new reading once it is found whole, or has had its time.
func (f *file) settle(mayDrop bool) {
	if !f.rereading {
		return
	}
	if f.log.Intact(mayDrop) || !f.waiting() {
		f.backlog, f.rereading, f.doubtAt = false, false, time.Time{}
		f.log.Settle(mayDrop)
	}
}

// report turns a failure to read into an entry, or an error for the caller.
func (f *file) report(err error) error {
	switch {
	case err == nil:
		f.refused = ""
		return nil
	case errors.Is(err, errUnknownFormat):
		f.release()
		if !f.rule.named || f.stamp.size == 0 {
			return nil
		}
		return err
	case f.rule.named && f.agent == nil:
		return err
	case errors.Is(err, fs.ErrNotExist):
	case f.agent == nil && f.rule.agent == nil && !errors.Is(err, fs.ErrPermission): // any file in a named folder
	case err.Error() != f.refused:
		f.refused = err.Error()
		e := &transcript.Entry{Type: transcript.Damaged, Cause: "cannot be read: " + f.refused}
		if f.rule.agent != nil {
			e.Agent = f.rule.agent.Name
		}
		f.rule.locate(e, f.path, f.stamp)
		f.t.emit(e)
	}
	return nil
}

func (f *file) release() {
	if f.reader != nil {
		f.fd.Close()
	}
	*f = file{t: f.t, rule: f.rule, path: f.path, stamp: f.stamp, oldSize: f.oldSize, oldTime: f.oldTime}
}
