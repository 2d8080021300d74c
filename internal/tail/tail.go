// Package tail finds agents' files and turns them into transcript entries,
// once or as they grow.
//
// [Read] reads what a caller names, and [Follow] keeps reading it. [Home]
// follows a watched user's home, which it treats as hostile. This package opens
// and tracks files; the packages beneath agent parse them.
package tail

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"tracekit/transcript"
	"tracekit/transcript/jsonl"
)

// Options are the settings common to every way of reading.
type Options struct {
	// Layouts describe the user's own agents, by name.
	Layouts map[string]transcript.Layout
	// Launches are those that [Home] is to know from the start.
	Launches []Launch
	// Enter, if set, is called by [Home] before it looks at any file. It may
	// change the process's root, after which /proc is out of reach.
	Enter func() error
	// Outputs asks for Call.Output.
	Outputs bool
	// Since, if set, has Home read at once the transcripts that changed at or
	// after that time. Only what they state about earlier times is Backlog.
	Since time.Time
	// After, if set, has Read leave out the transcripts in a home that ended well
	// before that time.
	After time.Time
}

// grace is how long a file may be missing or incomplete while its agent
// rewrites it.
const grace = time.Second

// A Tailer follows files. It is for one goroutine at a time, except for the
// channel that Wake returns.
type Tailer struct {
	opts    Options
	agents  []*transcript.Agent
	emit    func(*transcript.Entry)
	started time.Time

	notifier *notifier // nil for a single reading
	rules    []*rule
	homes    []*home
	// dirs holds, for each watched folder, the rules that lead through it.
	dirs map[string][]cursor
	// found holds the paths to look at in the next Sync.
	found map[string]*rule

	files   map[string]*file // by stem
	active  []*file          // the files being followed, least recently changed first
	configs map[string]*config
	skipped map[string]stamp // old snapshots, which are read only if they change
	polled  time.Time        // when the configuration that is not watched was last checked
	// projects are the working directories whose configuration is read, and
	// pending those that have yet to be.
	projects map[project]bool
	pending  []project
	// scripts are the files that hooks and servers run.
	scripts []script
	// steering holds what agents' environments have them run, until the next Sync.
	steering []*transcript.Entry
	splitter jsonl.Splitter
	peeker   transcript.Decoder
	peeked   []byte
	// in is the buffer that files are read through, one at a time.
	in     *bufio.Reader
	copies copies
	links  *links
	// rewriting holds the agents that have had a hook which may rewrite commands.
	rewriting map[*transcript.Agent]bool
	// final is set during Finish, when nothing more is waited for.
	final bool
}

// Read emits the entries of each path: a transcript, a folder of them or a
// whole home. It reads them as the caller, and finds their format from their
// content. Entries come file by file.
func Read(paths []string, opts Options, emit func(*transcript.Entry)) error {
	t, err := newTailer(opts, false)
	if err != nil {
		return err
	}
	defer t.Close()
	for _, path := range paths {
		if err := t.addPath(path); err != nil {
			return err
		}
	}
	return t.Finish(emit)
}

// Follow is like [Read], but keeps reading as files grow and appear.
func Follow(paths []string, opts Options) (*Tailer, error) {
	t, err := newTailer(opts, true)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := t.addPath(path); err != nil {
			return nil, errors.Join(err, t.Close())
		}
	}
	t.notifier.signal()
	return t, nil
}

// Home follows the agents' files in the home of uid. It opens only transcripts
// that are regular files of that uid. One that exists now is not read until it
// changes, and then its present content is marked as Backlog.
func Home(dir string, uid uint32, opts Options) (*Tailer, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	t, err := newTailer(opts, true)
	if err != nil {
		return nil, err
	}
	if opts.Enter != nil {
		err = opts.Enter()
	}
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("home of uid %d: %w", uid, err), t.Close())
	}
	t.addHome(&home{dir: dir, name: dir, uid: uid, watched: true}, true)
	t.noteBacklog(opts.Since)
	t.skipOldSnapshots(opts.Since)
	for _, l := range opts.Launches {
		t.Launched(l)
	}
	t.notifier.signal()
	return t, nil
}

func newTailer(opts Options, follow bool) (*Tailer, error) {
	t := &Tailer{
		opts:      opts,
		in:        bufio.NewReaderSize(nil, bufferSize),
		started:   time.Now(),
		dirs:      map[string][]cursor{},
		found:     map[string]*rule{},
		files:     map[string]*file{},
		configs:   map[string]*config{},
		skipped:   map[string]stamp{},
		rewriting: map[*transcript.Agent]bool{},
		links:     newLinks(),
		projects:  map[project]bool{},
	}
	var err error
	t.agents, err = agents(opts.Layouts)
	if err == nil && follow {
		t.notifier = newNotifier()
	}
	return t, err
}

// Wake returns a channel that receives when Sync has something to do.
func (t *Tailer) Wake() <-chan struct{} { return t.notifier.wake }

// AddProject has the next Sync read the configuration that applies in a
// working directory. Those that transcripts state are added by themselves.
func (t *Tailer) AddProject(dir string) {
	t.polled = time.Time{} // an agent that starts reads what is there now, so the next Sync must too
	for _, h := range t.homes {
		for _, agent := range t.agents {
			t.noteProject(project{h, agent, dir})
		}
	}
	t.notifier.signal()
}

// Sync emits everything that was written before the call. Configuration comes
// before the calls that depend on it. A file that cannot be read is a Damaged
// entry; it is an error only if the caller named that very file.
func (t *Tailer) Sync(emit func(*transcript.Entry)) error {
	t.emit = emit
	t.links.forget()
	if t.notifier != nil {
		paths, lost := t.notifier.drain()
		for _, path := range paths {
			lost = !t.changed(path) || lost
		}
		if lost || t.final {
			t.rescan()
		}
	}
	found := t.found
	t.found = map[string]*rule{}
	t.readConfigs(found)
	err := t.readTranscripts(found)
	t.readProjects()
	return err
}

// Finish is the last Sync. It also checks every byte read so far, and reports
// what Sync would wait on: a half-written line, a file cut short or removed.
func (t *Tailer) Finish(emit func(*transcript.Entry)) error {
	t.final = true
	defer func() { t.final = false }()
	return t.Sync(emit)
}

// Close releases the Tailer's watches and files.
func (t *Tailer) Close() error {
	for _, f := range t.active {
		f.release()
	}
	t.active = nil
	if t.notifier == nil {
		return nil
	}
	return t.notifier.close()
}
