package kernel

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/btf"
	"github.com/cilium/ebpf/link"
	"golang.org/x/sys/unix"

	"tracekit/bpf"
)

// Reasons why Open fails. The error that wraps one says what to do about it.
var (
	ErrPrivileges = errors.New("watching processes needs root")
	ErrKernel     = errors.New("this kernel cannot run the sensor")
)

// programs is what is loaded in the kernel.
type programs struct {
	*ebpf.Collection
	spares   *ebpf.Collection // empty, unless the kernel is preemptible
	hooks    string
	refusal  error // why fentry was passed over
	links    []link.Link
	attached []Hook
	state    *bpf.SensorState // shared with the kernel
	mapped   []byte
	pinned   bool
	resumed  bool
	since    uint64 // when recording began
	misses   uint32 // the last count of hooks that did not run
}

// Refusal says why the fentry hook set was passed over, if it was.
func (s *Sensor) Refusal() error { return s.refusal }

// A Hook is a place in the kernel that a program is attached to.
type Hook struct {
	To  string
	How ebpf.AttachType
}

// Attached lists the sensor's hooks, once for each program on them.
func (s *Sensor) Attached() []Hook { return s.attached }

func load(o Options, sensitive *sensitive) (*programs, error) {
	if !slices.Contains([]string{"", Fentry, Tracepoint}, o.Hooks) {
		return nil, fmt.Errorf("unknown hook set %q: it is %s or %s", o.Hooks, Fentry, Tracepoint)
	}
	types := btf.NewCache()
	kernel, err := checkHost(types)
	if err != nil {
		return nil, err
	}
	l := loader{Options: o, sensitive: sensitive, types: types, kernel: kernel, spares: preemptible()}
	if l.kept, err = openPins(o.PinDir); err != nil {
		return nil, err
	}
	defer l.kept.close()
	var refusal error
	if o.Hooks != Tracepoint {
		var p *programs
		refusal = l.probeFentry()
		if refusal == nil {
			p, refusal = l.load(Fentry)
		}
		if refusal == nil {
			return p, nil
		}
		if o.Hooks == Fentry {
			return nil, fmt.Errorf("%w with the fentry hook set: %w", ErrKernel, refusal)
		}
	}
	p, err := l.load(Tracepoint)
	if err != nil {
		return nil, explain(err)
	}
	p.refusal = refusal
	return p, nil
}

type loader struct {
	Options
	sensitive *sensitive
	types     *btf.Cache
	kernel    *btf.Spec
	kept      *pins
	spares    bool
}

func (l *loader) load(hooks string) (_ *programs, err error) {
	spec, err := l.configure(hooks)
	if err != nil {
		return nil, err
	}
	p := &programs{hooks: hooks, spares: new(ebpf.Collection), pinned: l.PinDir != "", resumed: l.kept.resumable()}
	options := ebpf.CollectionOptions{
		Cache: l.types, MapReplacements: l.kept.maps,
		Programs: ebpf.ProgramOptions{KernelTypes: l.kernel}, // or it reads the types of every module
	}
	if p.Collection, err = ebpf.NewCollectionWithOptions(spec, options); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.close()
		}
	}()
	if l.spares {
		spares, err := loadSpares(spec, p.Collection, options)
		if err != nil {
			return nil, err
		}
		p.spares = spares
	}
	p.mapped, err = unix.Mmap(p.Maps["shared"].FD(), 0, os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("map the sensor's state: %w", err)
	}
	p.state = (*bpf.SensorState)(unsafe.Pointer(&p.mapped[0]))
	p.state.Launcher = 0
	if _, err := p.identify(); err != nil {
		return nil, err
	}
	// The order puts the witnesses after tp_sys_exit, which clears what they note.
	for _, name := range slices.Sorted(maps.Keys(spec.Programs)) {
		if err := p.attach(name, Hook{spec.Programs[name].AttachTo, spec.Programs[name].AttachType}); err != nil {
			return nil, fmt.Errorf("attach to %s: %w", spec.Programs[name].AttachTo, err)
		}
	}
	// One store moves the work from any earlier programs to these.
	return p, l.kept.replace(p, func() {
		p.misses, _ = p.missed()
		p.since = sinceBoot()
		atomic.StoreUint32(&p.state.Generation, l.kept.generation+1)
	})
}

// attach attaches a program, and its spare so that it runs right after.
func (p *programs) attach(name string, hook Hook) error {
	copies := []*ebpf.Program{p.Programs[name]}
	if spare := p.spares.Programs[name]; spare != nil {
		copies = append(copies, spare)
	}
	switch hook.How {
	case ebpf.AttachTraceRawTp:
	case ebpf.AttachTraceFEntry, ebpf.AttachTraceFExit:
		slices.Reverse(copies) // a function runs its newest program first
	default:
		return nil // the reader runs it
	}
	for _, program := range copies {
		attached, err := link.AttachTracing(link.TracingOptions{Program: program})
		if err != nil {
			return err
		}
		p.links, p.attached = append(p.links, attached), append(p.attached, hook)
	}
	return nil
}

// configure returns the programs of one hook set, with the options built in.
func (l *loader) configure(hooks string) (*ebpf.CollectionSpec, error) {
	spec, err := chooseBuild(l.kernel)
	if err != nil {
		return nil, err
	}
	if err := selectHooks(spec, hooks, l.kernel); err != nil {
		return nil, err
	}
	spec.Maps["other_ring"].MaxEntries = uint32(l.RingSize)
	spec.Maps["process_ring"].MaxEntries = uint32(l.RingSize / 2)
	for name, kept := range l.kept.maps {
		spec.Maps[name].MaxEntries = kept.MaxEntries()
	}
	role := bpf.SensorRoleROLE_FIRST
	if !l.spares {
		role, spec.Maps["turns"].MaxEntries = bpf.SensorRoleROLE_ALONE, 1
	}
	uids, keys := spec.Maps["uids"], spec.Maps["env_keys"]
	uids.MaxEntries, keys.MaxEntries = uint32(len(l.UIDs)+1), uint32(len(l.EnvKeys)+1)
	least, most := uint32(math.MaxUint32), uint32(0)
	for _, uid := range l.UIDs {
		least, most = min(least, uid), max(most, uid)
		uids.Contents = append(uids.Contents, ebpf.MapKV{Key: uid, Value: uint8(1)})
	}
	roots := spec.Maps["roots"]
	roots.MaxEntries = uint32(len(l.PIDs) + 1)
	for _, pid := range l.PIDs {
		if pid == 0 {
			return nil, errors.New("0 is not the pid of a process")
		}
		roots.Contents = append(roots.Contents, ebpf.MapKV{Key: pid, Value: uint8(1)})
	}
	for _, name := range l.EnvKeys {
		key := bpf.SensorEnvKey{Bits: uint32(8 * (len(name) + 1))}
		if copy(key.Text[:], name+"=") <= len(name) || strings.Contains(name, "=") {
			return nil, fmt.Errorf("%q is not a variable's name of at most %d bytes", name, len(key.Text)-1)
		}
		keys.Contents = append(keys.Contents, ebpf.MapKV{Key: key, Value: uint8(1)})
	}
	return spec, errors.Join(
		spec.Variables["generation"].Set(l.kept.generation+1),
		spec.Variables["own_role"].Set(role),
		spec.Variables["uid_min"].Set(least),
		spec.Variables["uid_max"].Set(most),
		describeBtrfs(spec, l.types, l.kernel),
		spec.Variables["keep_env"].Set(len(l.EnvKeys) > 0),
		spec.Variables["read_filter"].Set(l.sensitive.filter),
		spec.Variables["read_filters"].Set(l.sensitive.filters),
		spec.Variables["hash_key"].Set(rand.Uint64()|1),
		spec.Variables["calls"].Set(callTable()),
	)
}

// identify tells the kernel that this process is the reader, and returns the
// calling thread's id on the host.
func (p *programs) identify() (uint32, error) {
	thread, err := p.Programs["identify"].Run(new(ebpf.RunOptions))
	if err != nil {
		return 0, fmt.Errorf("identify the reader: %w", err)
	}
	return thread, nil
}

func (p *programs) ringMaps() []*ebpf.Map {
	return []*ebpf.Map{p.Maps["process_ring"], p.Maps["other_ring"]}
}

func (p *programs) close() error {
	if p.state != nil && !p.pinned {
		atomic.StoreUint32(&p.state.Generation, 0)
		defer detachLater(p.links)()
	}
	for _, attached := range p.links {
		attached.Close()
	}
	p.Close()
	p.spares.Close()
	if p.mapped == nil {
		return nil
	}
	return unix.Munmap(p.mapped)
}
