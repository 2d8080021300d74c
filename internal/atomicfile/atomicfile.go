// Package atomicfile replaces files in one step, so that readers, a crash or a
// full disk find the old content or the new, whole.
package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Write replaces the file at path with data. The file gets exactly this mode,
// whatever the umask, and is on disk when Write returns.
func Write(path string, data []byte, mode fs.FileMode) error {
	return Fill(path, mode, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
}

// Fill is Write for content that fill writes. If fill fails, the old file stays.
// A crash may leave a file beside it, named by a dot, its name and a number.
func Fill(path string, mode fs.FileMode, fill func(*os.File) error) error {
	dir := filepath.Dir(path)
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithStaticPermissions(mode))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if err := fill(pending.File); err != nil {
		return err
	}
	if err := pending.CloseAtomicallyReplace(); err != nil {
		return err
	}
	return SyncDir(dir)
}

// SyncDir puts a folder's list of names on disk.
func SyncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Sync()
}

// Swap is Write for a file that is cheaper to lose than to wait for. Readers
// find it whole, but a crash of the host may leave it empty.
func Swap(path string, data []byte, mode fs.FileMode) error {
	dir := renameio.WithTempDir(filepath.Dir(path))
	pending, err := renameio.NewPendingFile(path, dir, renameio.WithStaticPermissions(mode))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if _, err := pending.Write(data); err != nil {
		return err
	}
	return os.Rename(pending.Name(), path)
}
