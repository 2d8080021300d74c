// Package kernel records what processes do, with eBPF.
//
// [Open] starts to watch some uids, and [Sensor.Start] adds the tree of one
// command. The kernel decides who is in scope and sends records through two
// rings, which [Sensor.Read] merges into one stream of effects in time order:
//
//	s, err := kernel.Open(kernel.Options{UIDs: []uint32{1000}})
//	...
//	defer s.Close()
//	buf := make([]sensor.Effect, 1024)
//	for {
//		n, err := s.Read(buf) // io.EOF after s.Stop()
//		...
//	}
//
// Whatever the kernel could not send appears in the stream as a loss.
package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"tracekit/bpf"
	"tracekit/sensor"
)

// The hook sets. Process events use tracepoints in both.
const (
	// Fentry hooks the kernel's security and VFS functions.
	Fentry = "fentry"
	// Tracepoint decodes system calls, for kernels that refuse fentry programs.
	Tracepoint = "tracepoint"
)

// DefaultRingSize holds about 80,000 file effects.
const DefaultRingSize = 16 << 20

// Options say what to watch.
type Options struct {
	// UIDs are watched with all their descendants. With none, only the trees
	// of PIDs and those given to [Sensor.Start] are.
	UIDs []uint32
	// PIDs are running processes to watch with their descendants, by their pids
	// in the caller's namespace. They are listed as Running.
	PIDs []uint32
	// EnvKeys name the environment variables to keep with an exec.
	EnvKeys []string
	// Sensitive holds doublestar globs over absolute paths, whose reads are reported.
	Sensitive []string
	// Hooks is Fentry, Tracepoint, or empty for the better one that works.
	Hooks string
	// PinDir is a folder on a bpf file system. With it the kernel keeps
	// recording after Close or a crash, until [Unpin], and the next Open
	// delivers every effect that was not given to [Sensor.Ack].
	PinDir string
	// RingSize is the bytes of the ring for file and socket effects, a power of
	// two. Process events get another of half the size. A pinned ring keeps its size.
	RingSize int
}

// A Sensor is a running set of programs. One goroutine may call Read, Watermark
// and Position; any may call the other methods.
type Sensor struct {
	*programs
	stream
	coverage sensor.Coverage
	waiter   *waiter
	pinLock  *os.File // nil without pins, which Close allows

	launching sync.Mutex
	open      sync.RWMutex // held for writing to close
	closed    bool
	flush     atomic.Uint64 // the time of the last Flush
	stop      atomic.Uint64 // the time of the first Stop
}

// Open loads the programs and begins to record.
func Open(o Options) (_ *Sensor, err error) {
	o.RingSize = cmp.Or(o.RingSize, DefaultRingSize)
	if o.RingSize < 1<<17 || o.RingSize > 1<<30 || o.RingSize&(o.RingSize-1) != 0 {
		return nil, fmt.Errorf("ring size %d is not a power of two from 128 KiB to 1 GiB", o.RingSize)
	}
	s := new(Sensor)
	if s.sensitive, err = compileSensitive(o.Sensitive); err != nil {
		return nil, err
	}
	if o.PinDir != "" {
		if s.pinLock, err = lockPins(o.PinDir); err != nil {
			return nil, err
		}
	}
	if s.programs, err = load(o, s.sensitive); err != nil {
		s.pinLock.Close()
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	s.coverage = coverage(s.hooks, o)
	if s.waiter, err = newWaiter(s.ringMaps()); err != nil {
		return nil, err
	}
	if err := s.begin(len(o.UIDs)+len(o.PIDs) > 0 || s.resumed); err != nil {
		return nil, err
	}
	return s, nil
}

// Coverage says what the sensor can see.
func (s *Sensor) Coverage() sensor.Coverage { return s.coverage }

// Resumed reports whether the sensor took over pinned programs, and so missed nothing since the last one.
func (s *Sensor) Resumed() bool { return s.resumed }

// Start starts cmd as the root of a watched tree. Its first effect is its exec.
func (s *Sensor) Start(cmd *exec.Cmd) error {
	s.launching.Lock()
	defer s.launching.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	thread, err := s.identify()
	if err != nil {
		return err
	}
	atomic.StoreUint32(&s.state.Launcher, thread)
	defer atomic.StoreUint32(&s.state.Launcher, 0)
	return cmd.Start()
}

// Launch makes each child that a thread forks from now on the root of a watched
// tree, until Launch(0). The thread may be another process's.
func (s *Sensor) Launch(thread uint32) error {
	s.launching.Lock()
	defer s.launching.Unlock()
	if thread != 0 && s.state.PidLevel != 0 {
		return errors.New("the sensor cannot name another process's thread from inside a pid namespace")
	}
	atomic.StoreUint32(&s.state.Launcher, thread)
	return nil
}

// Flush makes Read return once it has delivered every effect up to now, even
// if there is none.
func (s *Sensor) Flush() {
	s.flush.Store(sinceBoot())
	s.wake()
}

// Stop ends the stream: Read delivers every effect up to now, then a Stop, then io.EOF.
func (s *Sensor) Stop() {
	s.stop.CompareAndSwap(0, sinceBoot())
	s.wake()
}

func (s *Sensor) wake() {
	s.open.RLock()
	defer s.open.RUnlock()
	if !s.closed {
		s.waiter.wake()
	}
}

// Watermark returns a time up to which Read has returned every effect.
func (s *Sensor) Watermark() time.Time { return s.clock.last }

// A Position is a place in the stream.
type Position struct {
	rings  [bpf.SensorRingRINGS]uint64
	counts [bpf.SensorRingRINGS + 1]uint32
	time   uint64
}

// Position returns the place after the last effect that Read returned.
func (s *Sensor) Position() Position {
	return Position{rings: [...]uint64{s.rings[0].next, s.rings[1].next}, counts: s.reported, time: s.reached}
}

// Ack says that the effects before p are safely stored, which frees their room
// in the rings. Only a pinned sensor needs it.
func (s *Sensor) Ack(p Position) {
	s.open.Lock()
	defer s.open.Unlock()
	if s.closed || p.time < s.state.AckedTime {
		return
	}
	s.state.Acked, s.state.AckedTime = p.counts, p.time
	for i, r := range s.rings {
		r.release(p.rings[i])
	}
}

// Close frees the sensor. Read must have returned.
func (s *Sensor) Close() error {
	s.open.Lock()
	defer s.open.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	defer s.pinLock.Close()
	return errors.Join(s.waiter.close(), s.stream.close(), s.programs.close())
}

func coverage(hooks string, o Options) sensor.Coverage {
	c := sensor.Coverage{Source: "kernel", Hooks: hooks, Kinds: sensor.AllKinds, Blind: Blind(hooks)}
	c.Tree = len(o.UIDs) == 0
	if len(o.Sensitive) == 0 {
		c.Kinds &^= sensor.KindsOf(sensor.Read)
	}
	return c
}

// Blind lists what a hook set cannot see.
func Blind(hooks string) []string {
	blind := []string{
		"writes through a descriptor that an unwatched process opened",
		"changes to a file's owner, times and extended attributes",
	}
	if hooks == Tracepoint {
		blind = append(blind,
			"what io_uring file and socket requests do: each one is a loss",
			"a symbolic link, descriptor or address that is swapped during the call that uses it",
			"that a seccomp filter faked a call's success",
		)
	}
	return blind
}
