// Package unblock prints without waiting for whoever reads. A pager, Ctrl-S or a
// stalled ssh must not hold up recording.
package unblock

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	// maxWaiting is how many bytes wait for a reader. Later writes are dropped whole.
	maxWaiting = 8 << 20
	// patience is how long Close waits for a reader that takes nothing.
	patience = 2 * time.Second
)

// ErrDropped says that not everything was printed.
var ErrDropped = errors.New("the output was not read")

// A Writer passes each write on, in order, from a goroutine of its own. It is safe
// for concurrent use.
type Writer struct {
	to io.Writer
	// wrote receives after each write, and is closed after the last.
	wrote chan struct{}

	mu      sync.Mutex
	changed sync.Cond
	waiting [][]byte
	size    int
	dropped int
	closed  bool
	err     error
}

// New returns a writer to w.
func New(w io.Writer) *Writer {
	u := &Writer{to: w, wrote: make(chan struct{}, 1)}
	u.changed.L = &u.mu
	go u.run()
	return u
}

// Fd returns the descriptor behind the writer, so that a terminal is still known as one.
func (u *Writer) Fd() uintptr { return descriptor(u.to) }

func descriptor(w io.Writer) uintptr {
	if file, ok := w.(interface{ Fd() uintptr }); ok {
		return file.Fd()
	}
	return ^uintptr(0)
}

// Write fails only if an earlier write has.
func (u *Writer) Write(p []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	switch {
	case u.err != nil:
		return 0, u.err
	case len(p) == 0:
	case u.size >= maxWaiting:
		u.dropped++
	default:
		u.waiting, u.size = append(u.waiting, bytes.Clone(p)), u.size+len(p)
		u.changed.Signal()
	}
	return len(p), nil
}

func (u *Writer) run() {
	defer close(u.wrote)
	for next := u.first(); next != nil; next = u.first() {
		_, err := u.to.Write(next)
		u.mu.Lock()
		u.waiting[0], u.waiting, u.size, u.err = nil, u.waiting[1:], u.size-len(next), err
		u.mu.Unlock()
		select {
		case u.wrote <- struct{}{}:
		default:
		}
	}
}

// first waits for the next write, and returns nil when there will be none.
func (u *Writer) first() []byte {
	u.mu.Lock()
	defer u.mu.Unlock()
	for len(u.waiting) == 0 && !u.closed {
		u.changed.Wait()
	}
	if len(u.waiting) == 0 || u.err != nil {
		return nil
	}
	return u.waiting[0]
}

// Close waits for as long as the reader keeps reading. It leaves the writer behind open.
func (u *Writer) Close() error {
	u.mu.Lock()
	u.closed = true
	u.changed.Signal()
	u.mu.Unlock()
	for reading := true; reading; {
		select {
		case _, reading = <-u.wrote:
		case <-time.After(patience):
			reading = false
		}
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if lost := u.dropped + len(u.waiting); lost > 0 && u.err == nil {
		return fmt.Errorf("%w: %d entries were left out", ErrDropped, lost)
	}
	return u.err
}
