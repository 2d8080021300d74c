// Package private opens the files that tracekit writes for a person to read.
//
// Reports quote commands and paths, so such a file has the mode 0600. Under sudo
// it belongs to the person who called sudo, who could not read it otherwise.
package private

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"syscall"
)

const mode = 0o600

// Create opens an empty file at path for writing.
func Create(path string) (*os.File, error) { return Open(path, os.O_WRONLY|os.O_TRUNC) }

// Open is [os.OpenFile] for a file that is made if it is missing. A terminal, a
// pipe or a device is opened as it is.
//
// Root may be writing in an agent's folder. So it follows another user's link
// only to that user's own file, and refuses a file that has a second name.
func Open(path string, flag int) (*os.File, error) {
	link, err := os.Lstat(path)
	linked := err == nil && link.Mode()&fs.ModeSymlink != 0
	planted := linked && owner(link) != 0 && owner(link) != os.Geteuid()
	opening := flag &^ (os.O_TRUNC | os.O_CREATE)
	if !linked {
		opening |= syscall.O_NOFOLLOW
	}
	if !planted {
		opening |= os.O_CREATE
	}
	file, err := os.OpenFile(path, opening, mode)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case planted && owner(info) != owner(link):
		err = fmt.Errorf("%s is a link of uid %d to a file that is not theirs", path, owner(link))
	case info.Mode().IsRegular():
		err = claim(file, info, flag&os.O_TRUNC != 0)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// claim makes a regular file private, and the caller's.
func claim(file *os.File, info fs.FileInfo, empty bool) error {
	uid, gid, sudo := caller()
	if sudo && info.Sys().(*syscall.Stat_t).Nlink > 1 && owner(info) != uid {
		return fmt.Errorf("%s has a second name, and is not yours", file.Name())
	}
	// A file system without owners, such as FAT, refuses both.
	_ = file.Chmod(mode)
	if sudo {
		_ = file.Chown(uid, gid)
	}
	if empty {
		return file.Truncate(0)
	}
	return nil
}

// caller returns who called sudo, if this process is root by it.
func caller() (uid, gid int, sudo bool) {
	uid, err := strconv.Atoi(os.Getenv("SUDO_UID"))
	if err != nil || os.Geteuid() != 0 {
		return 0, 0, false
	}
	gid, err = strconv.Atoi(os.Getenv("SUDO_GID"))
	if err != nil {
		gid = -1 // leaves the group
	}
	return uid, gid, true
}

func owner(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }
