package kernel

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
	"golang.org/x/sys/unix"

	"tracekit/bpf"
)

// layout is part of each pinned map's name. It changes whenever a type in
// bpf/record.h, struct process or struct intent does, and a sensor then starts afresh.
const layout = "v1"

// pins is what an earlier sensor left in a folder: the maps that hold its
// evidence, and links, which are named for their generation.
type pins struct {
	dir        string
	maps       map[string]*ebpf.Map
	generation uint32
}

func keptMaps() []string {
	return []string{"process_ring", "other_ring", "processes", "marks", "intents", "shared"}
}

func (k *pins) mapPath(name string) string { return filepath.Join(k.dir, "map_"+layout+"_"+name) }

// lockPins makes the folder, and keeps other sensors out of it until the result is closed.
func lockPins(dir string) (*os.File, error) {
	var fs unix.Statfs_t
	if err := errors.Join(os.MkdirAll(dir, 0o700), unix.Statfs(dir, &fs)); err != nil || fs.Type != unix.BPF_FS_MAGIC {
		advice := fmt.Errorf("%s must be a folder on a bpf file system: mount -t bpf bpf /sys/fs/bpf", dir)
		return nil, errors.Join(advice, err)
	}
	lock, err := os.Open(dir)
	if err == nil && unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil {
		lock.Close()
		return nil, fmt.Errorf("another sensor is reading what is pinned in %s", dir)
	}
	return lock, err
}

func openPins(dir string) (*pins, error) {
	k := &pins{dir: dir, maps: map[string]*ebpf.Map{}}
	if dir == "" {
		return k, nil
	}
	for _, name := range keptMaps() {
		m, err := ebpf.LoadPinnedMap(k.mapPath(name), nil)
		if err != nil {
			k.close()
			if errors.Is(err, os.ErrNotExist) {
				return k, nil
			}
			return nil, fmt.Errorf("open the pinned map %s: %w", k.mapPath(name), err)
		}
		k.maps[name] = m
	}
	var state bpf.SensorState
	if err := k.maps["shared"].Lookup(uint32(0), &state); err != nil {
		k.close()
		return nil, fmt.Errorf("read the pinned state in %s: %w", dir, err)
	}
	k.generation = state.Generation
	return k, nil
}

func (k *pins) resumable() bool { return k.generation > 0 }

// replace pins p, calls activate, and then removes what p took over from. A
// crash at any point leaves one whole generation at work.
func (k *pins) replace(p *programs, activate func()) error {
	if k.dir == "" {
		activate()
		return nil
	}
	ours := fmt.Sprintf("link_%d_", k.generation+1)
	fresh := len(k.maps) == 0
	// An attempt that crashed may have left links of this generation.
	if err := removePins(k.dir, func(name string) bool { return fresh || strings.HasPrefix(name, ours) }); err != nil {
		return err
	}
	for i, attached := range p.links {
		if err := attached.Pin(filepath.Join(k.dir, fmt.Sprint(ours, i))); err != nil {
			return fmt.Errorf("pin in %s: %w", k.dir, err)
		}
	}
	if fresh {
		for _, name := range keptMaps() {
			if err := p.Maps[name].Pin(k.mapPath(name)); err != nil {
				return fmt.Errorf("pin in %s: %w", k.dir, err)
			}
		}
	}
	activate()
	return removePins(k.dir, func(name string) bool {
		return strings.HasPrefix(name, "link_") && !strings.HasPrefix(name, ours)
	})
}

func (k *pins) close() {
	for _, m := range k.maps {
		m.Close()
	}
	clear(k.maps)
}

// removePins removes those of a sensor's pins that match, and no other file.
func removePins(dir string, match func(name string) bool) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if (strings.HasPrefix(name, "link_") || strings.HasPrefix(name, "map_")) && match(name) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return err
}

// Unpin stops the recording that is pinned in dir, and drops what is unread.
func Unpin(dir string) error {
	err := removePins(dir, func(string) bool { return true })
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	_ = os.Remove(dir) // it stays if it is a mount point, or holds something else
	return err
}

// detachLater leaves it to the kernel's workers to detach links, once they are
// closed and release is called. A close that detaches an fentry program waits a
// tenth of a second, but the removal of a pin does not. So this pins the links in
// a file system that is mounted nowhere. Where that is not allowed, closing is slow.
func detachLater(links []link.Link) (release func()) {
	mount := -1
	if fs, err := unix.Fsopen("bpf", unix.FSOPEN_CLOEXEC); err == nil {
		if unix.FsconfigCreate(fs) == nil {
			mount, _ = unix.Fsmount(fs, unix.FSMOUNT_CLOEXEC, 0)
		}
		unix.Close(fs)
	}
	if mount < 0 {
		return func() {}
	}
	for i, attached := range links {
		_ = attached.Pin(fmt.Sprintf("/proc/self/fd/%d/%d", mount, i))
	}
	return func() { unix.Close(mount) }
}
