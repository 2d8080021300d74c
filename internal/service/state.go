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
	"time"

	"golang.org/x/sys/unix"

	"tracekit/internal/config"
	"tracekit/internal/pipeline"
	"tracekit/internal/record"
	"tracekit/sensor"
)

const (
	stateName    = "service.json"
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
	// Stored is the time up to which everything is in the ledger.
	Stored time.Time `json:"stored"`
	// Failing is set while the signer takes no records, and Unstored once some
	// of those are no longer in the kernel's rings either.
	Failing  bool `json:"failing"`
	Unstored bool `json:"unstored"`
	// Unsettled is set while an action waits for its verdict.
	Unsettled bool `json:"unsettled"`
}

// blind returns what the ledger lacks when a watch begins at now. With resumed,
// the sensor stayed attached and holds what happened since the last one.
func (s State) blind(resumed bool, now time.Time) (record.Blind, bool) {
	b := record.Blind{From: s.Stored, To: now}
	switch {
	case s.Stored.IsZero():
		return b, false
	case s.Boot != pipeline.BootID():
		b.Cause = "reboot"
	case !resumed:
		b.Cause = "the sensor was not attached"
	case s.Unstored:
		b.Cause = "the service ended with records that the signer had not taken"
	case s.Unsettled:
		b.To, b.Cause = s.Stored, "the service was killed: the effects are recorded, but actions that were unsettled then have no verdict"
	default:
		return b, false
	}
	return b, true
}

// A stateFile is locked for as long as its service lives.
type stateFile struct {
	file        *os.File
	last        State
	savedAgents []byte
}

// wholeFile is a lock that another process can ask about without taking it.
func wholeFile() *unix.Flock_t { return &unix.Flock_t{Type: unix.F_WRLCK} }

func lockState(dir string) (*stateFile, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := config.Protected(dir); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, stateName), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	s := &stateFile{file: file}
	if err = unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, wholeFile()); err != nil {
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
	if data = bytes.Trim(data, "\x00"); err != nil || len(data) == 0 { // a power cut can leave a new file so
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

// ReadState returns the state kept in dir, and whether its service is running.
func ReadState(dir string) (s State, running bool, err error) {
	file, err := os.Open(filepath.Join(dir, stateName))
	if err != nil {
		return s, false, err
	}
	defer file.Close()
	lock := wholeFile()
	if err := unix.FcntlFlock(file.Fd(), unix.F_OFD_GETLK, lock); err != nil {
		return s, false, err
	}
	s, err = readState(file)
	return s, lock.Type != unix.F_UNLCK, err
}

// save does not wait for the disk. After a power cut the file is older than
// the truth, which only widens the stretch that the ledger calls blind.
func (s *stateFile) save(state State) error {
	state.Version, state.Boot = stateVersion, pipeline.BootID()
	s.last = state
	data, err := json.Marshal(state)
	if err == nil {
		_, err = s.file.WriteAt(fmt.Appendf(nil, "%-*s\n", stateSize-1, data), 0)
	}
	return err
}

func (s *stateFile) agentsPath() string {
	return filepath.Join(filepath.Dir(s.file.Name()), "agents.json")
}

// agents returns the agents that were alive when the rings were last freed.
func (s *stateFile) agents() (agents []sensor.Effect, err error) {
	data, err := os.ReadFile(s.agentsPath())
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	if err = cmp.Or(err, json.Unmarshal(data, &agents)); err != nil {
		return nil, fmt.Errorf("%s: %w", s.agentsPath(), err)
	}
	return agents, nil
}

// saveAgents writes the agents as effects, in the form that a ledger has them.
func (s *stateFile) saveAgents(agents []sensor.Effect) error {
	data, err := json.Marshal(agents)
	if err != nil || bytes.Equal(data, s.savedAgents) {
		return err
	}
	if err = config.WriteFile(s.agentsPath(), data, 0o600); err == nil {
		s.savedAgents = data
	}
	return err
}

func (s *stateFile) close() { s.file.Close() }
