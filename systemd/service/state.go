package service

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"tracekit/internal/config"
	"tracekit/internal/record"
	"tracekit/pipeline"
)

const (
	stateVersion = 1
	// stateSize is fixed, so that the file is rewritten in place, in one
	// sector, even on a full disk.
	stateSize = 512
)

// State is what the service leaves for its successor, which has to tell what
// was missed in between.
type State struct {
	Version int    `json:"version"`
	Boot    string `json:"boot"`
	// Stored is the time up to which everything is in the ledger, and Before is
	// what it was before. The rings are freed just after it is noted.
	Stored time.Time `json:"stored"`
	Before time.Time `json:"before,omitzero"`
	// Failing is set while the signer takes no records, and Unstored once some
	// of those are no longer in the kernel's rings either.
	Failing  bool `json:"failing"`
	Unstored bool `json:"unstored"`
	// Detached is set when the sensor had to be attached anew since then.
	Detached bool `json:"detached,omitempty"`
	// Shutdown is set when the service stopped in order, after logins had closed and the last agent had ended.
	Shutdown bool `json:"shutdown,omitempty"`
	// Salvages counts the starts that have tried to judge what was left unsettled.
	Salvages int `json:"salvages,omitempty"`
}

// blind returns what the ledger lacks when a watch's evidence starts at began.
// With resumed, the sensor was attached already.
func (s State) blind(resumed bool, began time.Time, users []record.User) (record.Blind, bool) {
	b := record.Blind{From: s.Stored, To: began}
	switch {
	case s.Stored.IsZero():
		return b, false
	case s.Boot != pipeline.BootID():
		b.Cause, b.Down = "reboot", s.Shutdown && lockedOut(users)
	case !resumed || s.Detached:
		b.Cause = "the sensor was not attached"
	case s.Unstored:
		b.Cause = "the service ended with records that the signer had not taken"
	default:
		return b, false
	}
	return b, true
}

// noLogin exists from the start of a shutdown until a boot lets people in. The
// service's unit stops after the one and starts before the other.
var noLogin = "/run/nologin"

// lockedOut reports whether none of the users can begin any work now. An
// account that is an agent's own may have jobs that need no login.
func lockedOut(users []record.User) bool {
	_, err := os.Lstat(noLogin)
	return err == nil && !slices.ContainsFunc(users, func(u record.User) bool { return !u.Shared })
}

// A stateFile is locked for as long as its service lives.
type stateFile struct {
	file *os.File
	last State
}

// A Phase says how far a service has come.
type Phase int

// The phases. A service holds a lock on so many of its state file's first bytes,
// which another process can ask about without taking it.
const (
	Stopped Phase = iota
	Starting
	Recording
)

// enter holds the locks of a phase.
func (s *stateFile) enter(phase Phase) error {
	return cmp.Or(
		unix.FcntlFlock(s.file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK, Len: int64(phase)}),
		unix.FcntlFlock(s.file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_UNLCK, Start: int64(phase)}))
}

func lockState(dir string) (*stateFile, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := config.Protected(dir); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, config.ServiceState), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	s := &stateFile{file: file}
	if err = s.enter(Starting); err != nil {
		err = fmt.Errorf("another tracekit service is using %s: %w", dir, err)
	} else {
		s.last, err = readState(file)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

func readState(file *os.File) (s State, err error) {
	data, err := io.ReadAll(file)
	data = bytes.Trim(data, "\x00")
	if err != nil || len(data) == 0 { // a power cut can leave a new file so
		return s, err
	}
	if err := json.Unmarshal(data, &s); err != nil {
		return s, fmt.Errorf("%s: %w", file.Name(), err)
	}
	if s.Version != stateVersion {
		return s, fmt.Errorf("%s has version %d, and this tracekit reads version %d", file.Name(), s.Version, stateVersion)
	}
	return s, nil
}

// ReadState returns the state kept in dir, and the phase of its service.
func ReadState(dir string) (s State, phase Phase, err error) {
	file, err := os.Open(filepath.Join(dir, config.ServiceState))
	if err != nil {
		return s, Stopped, err
	}
	defer file.Close()
	for ; phase < Recording; phase++ {
		lock := &unix.Flock_t{Type: unix.F_WRLCK, Start: int64(phase), Len: 1}
		if err := unix.FcntlFlock(file.Fd(), unix.F_OFD_GETLK, lock); err != nil {
			return s, Stopped, err
		}
		if lock.Type == unix.F_UNLCK {
			break
		}
	}
	s, err = readState(file)
	return s, phase, err
}

// save does not wait for the disk. After a power cut the file is older than
// the truth, which only widens the stretch that the ledger calls blind.
func (s *stateFile) save(state State) error {
	state.Boot = pipeline.BootID()
	return s.write(state)
}

// write leaves the boot as it is, which is that of the stored time.
func (s *stateFile) write(state State) error {
	state.Version = stateVersion
	s.last = state
	data, err := json.Marshal(state)
	if err == nil {
		_, err = s.file.WriteAt(fmt.Appendf(nil, "%-*s\n", stateSize-1, data), 0)
	}
	return err
}

func (s *stateFile) close() { s.file.Close() }
