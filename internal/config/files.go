package config

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Protected checks that only root and the caller can change or replace what is at path.
func Protected(path string) error {
	named, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	resolved, err := filepath.EvalSymlinks(named)
	if err != nil {
		return err
	}
	for _, start := range []string{named, resolved} {
		for at := start; at != "/"; at = filepath.Dir(at) {
			info, err := os.Lstat(at)
			if err != nil {
				return err
			}
			// In a sticky folder, such as /tmp, others cannot replace what is not theirs.
			sticky := info.Mode()&fs.ModeSticky != 0 && at != start
			open := info.Mode().Perm()&0o022 != 0 && info.Mode()&fs.ModeSymlink == 0 && !sticky
			if owner := int(info.Sys().(*syscall.Stat_t).Uid); owner != 0 && owner != os.Geteuid() {
				return fmt.Errorf("%s cannot be trusted: %s belongs to uid %d", path, at, owner)
			} else if open {
				return fmt.Errorf("%s cannot be trusted: others can write %s (chmod go-w)", path, at)
			}
		}
	}
	return nil
}

// PolicyPath returns the policy file that applies: the named one, or else the
// system's. It is empty for the default policy.
func PolicyPath(named string) (string, error) {
	if _, err := os.Lstat(PolicyFile); named != "" || err != nil {
		return named, nil
	}
	return PolicyFile, Protected(PolicyFile)
}
