package tail

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

const (
	// maxChanged is how many changed paths are kept between two Syncs. Beyond
	// it, as when the kernel's queue overflows, everything is scanned again.
	maxChanged = 1 << 14
	// blindInterval is how often to scan when inotify's limits are used up.
	blindInterval = 500 * time.Millisecond
	// minWait keeps a check that cannot be done from being tried without pause.
	minWait = 20 * time.Millisecond
	// barrierTimeout is how long to wait for inotify before scanning instead.
	barrierTimeout = 2 * time.Second
)

// A notifier gathers the paths that changed in watched folders.
type notifier struct {
	watcher *fsnotify.Watcher // nil if there is none to be had
	wake    chan struct{}
	timer   *time.Timer
	due     time.Time
	// blind is set once a folder could not be watched.
	blind bool

	// barrier is a file of our own. Inotify keeps events in order, so when a
	// change to it comes back, so has every change before it.
	barrier *os.File
	passed  chan struct{}

	mu       sync.Mutex
	changed  map[string]struct{}
	lost     bool
	draining bool
}

func newNotifier() *notifier {
	n := &notifier{wake: make(chan struct{}, 1), passed: make(chan struct{}, 1), changed: map[string]struct{}{}}
	n.timer = time.AfterFunc(time.Hour, n.signal)
	n.timer.Stop()
	n.blind = n.start() != nil
	return n
}

func (n *notifier) start() error {
	fd, err := unix.MemfdCreate("tracekit-barrier", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	n.barrier = os.NewFile(uintptr(fd), fmt.Sprintf("/proc/self/fd/%d", fd))
	if n.watcher, err = fsnotify.NewWatcher(); err != nil {
		return err
	}
	go n.gather()
	return n.watcher.Add(n.barrier.Name())
}

func (n *notifier) gather() {
	for {
		select {
		case event, ok := <-n.watcher.Events:
			if !ok {
				return
			}
			if event.Name == n.barrier.Name() {
				poke(n.passed)
			} else {
				n.note(event.Name)
			}
		case _, ok := <-n.watcher.Errors:
			if !ok {
				return
			}
			n.note("")
			poke(n.passed) // the barrier may be among the events lost
		}
	}
}

// note records a changed path, or with "" that changes were lost.
func (n *notifier) note(path string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if path == "" || len(n.changed) >= maxChanged {
		n.lost = true
	} else {
		n.changed[path] = struct{}{}
	}
	if !n.draining {
		n.signal()
	}
}

func (n *notifier) signal() { poke(n.wake) }

func poke(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// wakeAt asks for a signal no later than when.
func (n *notifier) wakeAt(when time.Time) {
	if n != nil && (when.Before(n.due) || !n.due.After(time.Now())) {
		n.due = when
		n.timer.Reset(max(time.Until(when), minWait))
	}
}

func (n *notifier) watch(dir string) {
	if n.blind {
		return
	}
	err := n.watcher.Add(dir)
	holdsNothing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.ENOTDIR)
	n.blind = err != nil && !holdsNothing
}

func (n *notifier) unwatch(dir string) {
	if n.watcher != nil {
		_ = n.watcher.Remove(dir) // the kernel drops the watch of a removed folder itself
	}
}

// drain returns every path that changed before the call, and whether some
// changes are not among them.
func (n *notifier) drain() (paths []string, lost bool) {
	n.mu.Lock()
	n.draining = true
	n.mu.Unlock()
	if n.blind {
		n.wakeAt(time.Now().Add(blindInterval))
	}
	complete := !n.blind && n.catchUp()

	n.mu.Lock()
	defer n.mu.Unlock()
	paths, lost = slices.Collect(maps.Keys(n.changed)), n.lost || !complete
	clear(n.changed)
	n.lost, n.draining = false, false
	return paths, lost
}

func (n *notifier) catchUp() bool {
	select {
	case <-n.passed: // left from a wait that was cut short
		n.note("")
	default:
	}
	if n.barrier.Chmod(0o600) != nil {
		return false
	}
	select {
	case <-n.passed:
		return true
	case <-time.After(barrierTimeout):
		return false
	}
}

func (n *notifier) close() (err error) {
	n.timer.Stop()
	if n.watcher != nil {
		err = n.watcher.Close()
	}
	if n.barrier != nil {
		err = errors.Join(err, n.barrier.Close())
	}
	return err
}
