package tail

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"tracekit/internal/scratch"
)

// readFlags open a file without waiting, should it have become a FIFO.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK | syscall.O_NOCTTY

var errNotRegular = errors.New("not a regular file")

// An inode identifies a file.
type inode struct{ dev, ino uint64 }

// A stamp is the state of a file, which any write changes.
type stamp struct {
	inode
	size         int64
	mtime, ctime int64
	uid          uint32
	mode         fs.FileMode
	linked       bool
}

func (s stamp) modified() time.Time { return time.Unix(0, s.mtime) }

// racy reports whether the next write could leave the stamp as it is, because
// the clock that stamps files is coarse.
func (s stamp) racy() bool { return time.Since(time.Unix(0, s.ctime)).Abs() < 20*time.Millisecond }

func stat(path string) (stamp, error) { return stampOf(os.Stat(path)) }

func stampOf(info fs.FileInfo, err error) (stamp, error) {
	if err != nil {
		return stamp{}, err
	}
	st := info.Sys().(*syscall.Stat_t)
	return stamp{inode{st.Dev, st.Ino}, st.Size, st.Mtim.Nano(), st.Ctim.Nano(), st.Uid, info.Mode(), st.Nlink > 0}, nil
}

// openTranscript opens a regular file. For a watched home it must be the user's
// own. Its folder may be anywhere, but it must be no link that leaves both that and the home.
func (r *rule) openTranscript(path string) (*os.File, error) {
	if r.once {
		if st, err := stat(path); err == nil && st.mode&fs.ModeNamedPipe != 0 {
			return spool(path)
		}
	}
	if r.home == nil || !r.home.watched {
		return openRegular(path, func() (*os.File, error) { return os.OpenFile(path, readFlags, 0) }, nil)
	}
	open := func() (*os.File, error) {
		if f, err := openBeneath(filepath.Dir(path), path); err == nil {
			return f, nil
		}
		return openBeneath(r.home.dir, path)
	}
	return openRegular(path, open, func(st stamp) error {
		if st.uid != r.home.uid {
			return fmt.Errorf("owned by uid %d, not %d", st.uid, r.home.uid)
		}
		return nil
	})
}

// spool copies a pipe to a file that has no name.
func spool(path string) (*os.File, error) {
	pipe, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	f, err := scratch.File()
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(f, pipe); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// openBeneath follows links only while they stay beneath top. They are resolved
// first because os.Root, which guards against a race, refuses absolute ones.
func openBeneath(top, path string) (*os.File, error) {
	top, err := filepath.EvalSymlinks(top)
	if err != nil {
		return nil, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	rel, ok := beneath(top, path)
	if !ok {
		return nil, errors.New("a link leads out of the home")
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(rel, readFlags, 0)
}

// openRegular checks the file's type before opening, as opening a device can
// act on it, and again afterwards with whatever else check demands.
func openRegular(path string, open func() (*os.File, error), check func(stamp) error) (*os.File, error) {
	if st, err := stat(path); err != nil {
		return nil, err
	} else if !st.mode.IsRegular() {
		return nil, errNotRegular
	}
	f, err := open()
	if err != nil {
		return nil, err
	}
	st, err := stampOf(f.Stat())
	if err == nil && !st.mode.IsRegular() {
		err = errNotRegular
	}
	if err == nil && check != nil {
		err = check(st)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// readSmall reads a configuration file, which may lie anywhere. On behalf of a
// watched home, root reads only what the user owns or anyone may read.
func (h *home) readSmall(path string, limit int64) ([]byte, error) {
	f, err := openRegular(path, func() (*os.File, error) { return os.OpenFile(path, readFlags, 0) }, func(st stamp) error {
		switch {
		case h != nil && h.watched && h.uid != 0 && os.Geteuid() == 0 && st.uid != h.uid && st.mode&0o004 == 0:
			return fs.ErrPermission
		case st.size > limit:
			return fmt.Errorf("larger than %d MiB", limit>>20)
		case st.size == 0:
			return io.EOF // also the files of /proc, where reading can block or consume
		}
		return nil
	})
	if errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}
