package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"tracekit/internal/catalog"
	"tracekit/internal/config"
	"tracekit/internal/record"
	"tracekit/pipeline/taints"
	"tracekit/signer"
	"tracekit/signer/ledger"
	"tracekit/systemd"
)

// lowSpace is the free space below which the ledger's disk is a problem.
const lowSpace = 64 << 20

// Status says whether system mode is at work.
type Status struct {
	// Problems keep something from being recorded now. Warnings might later.
	Problems []string `json:"problems"`
	Warnings []string `json:"warnings"`

	Service bool `json:"service"`
	Signer  bool `json:"signer"`
	// Units is empty without systemd.
	Units map[string]systemd.State `json:"units,omitempty"`
	// Users and Hooks are those of the service's last start.
	Users []record.User `json:"users"`
	Hooks string        `json:"hooks,omitempty"`

	Ledger  string `json:"ledger"`
	Records int64  `json:"records"`
	// Stored is the time up to which everything is in the ledger.
	Stored time.Time `json:"stored,omitzero"`
	// Blind counts the ledger's blind stretches, and LastBlind is the latest.
	Blind     int           `json:"blind"`
	LastBlind *record.Blind `json:"last_blind,omitempty"`
	Tainted   int           `json:"tainted"`
}

// Inspect examines the install that the file at path configures. The settings
// and their error are those of loading that file. It needs root.
func Inspect(path string, settings *Settings, invalid error) *Status {
	paths, _ := config.LoadPaths(path) // a fault is in invalid too
	s := &Status{Ledger: paths.Ledger(), Problems: []string{}, Warnings: []string{}, Users: []record.User{}}
	if invalid != nil {
		s.problem("the configuration has a fault: %v", invalid)
	}
	if systemd.Running() && paths == (config.Paths{}).OrDefaults() {
		s.inspectUnits()
	}
	state, running, err := ReadState(paths.State)
	if s.Service, s.Stored = running, state.Stored; err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.problem("%v", err)
	} else if !running {
		s.problem("the service is not running")
	} else if state.Failing {
		s.problem("the signer is not storing the service's records; is the disk full?")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	client, err := signer.Dial(ctx, paths.SignerSocket, signer.Options{})
	if s.Signer = err == nil && client.Close() == nil; !s.Signer {
		s.problem("%v", err)
	}
	inUse := s.inspectLedger()
	tainted, err := taints.Open(paths.State).List()
	s.Tainted = len(tainted)
	if err != nil {
		s.problem("%v", err)
	}
	if invalid != nil {
		return s
	}
	if running && inUse != nil && !slices.Equal(inUse.Files, settings.Pipeline.Config.Files) {
		s.Warnings = append(s.Warnings, "the configuration has changed since the service read it: systemctl reload tracekit")
	}
	for _, account := range settings.Accounts {
		for _, power := range systemd.Powers(account) {
			s.Warnings = append(s.Warnings, account.Name+" "+power)
		}
	}
	return s
}

func (s *Status) problem(format string, args ...any) {
	s.Problems = append(s.Problems, fmt.Sprintf(format, args...))
}

func (s *Status) inspectUnits() {
	var err error
	if s.Units, err = systemd.States(); err != nil {
		s.problem("%v", err)
		return
	}
	for _, unit := range systemd.Units {
		if state := s.Units[unit]; state.Active != "active" {
			s.problem("%s is %s", unit, state.Active)
		} else if !state.Enabled {
			s.Warnings = append(s.Warnings, unit+" will not start at boot")
		}
	}
	if ship := s.Units[systemd.Ship]; !ship.Enabled {
		delete(s.Units, systemd.Ship)
	} else if ship.Active != "active" {
		s.Warnings = append(s.Warnings, systemd.Ship+" is "+ship.Active+", so the fleet does not get the ledger")
	}
}

// inspectLedger returns the configuration that the service last recorded.
func (s *Status) inspectLedger() (inUse *record.Config) {
	head, err := ledger.Head(s.Ledger)
	if s.Records = head.Size; err != nil {
		s.problem("%v", err)
		return nil
	}
	known, err := catalog.Open(s.Ledger, catalog.Options{})
	if err != nil {
		s.problem("%v", err)
		return nil
	}
	defer known.Close()
	for _, damage := range known.Damage {
		s.Warnings = append(s.Warnings, "the ledger is damaged: "+damage.String())
	}
	service := false
	known.States(func(r *record.Record) {
		switch {
		case r.Start != nil:
			service = r.Start.Mode == Mode
		case r.Blind != nil:
			s.Blind, s.LastBlind = s.Blind+1, r.Blind
		case service && r.Config != nil:
			s.Users, s.Hooks, inUse = r.Config.Users, r.Config.Hooks, r.Config
		}
	})
	var disk unix.Statfs_t
	if unix.Statfs(s.Ledger, &disk) == nil && disk.Bfree*uint64(disk.Bsize) < lowSpace {
		free := fmt.Sprintf("the ledger's disk has %d MiB free: see tracekit prune", disk.Bfree*uint64(disk.Bsize)>>20)
		s.Warnings = append(s.Warnings, free)
	}
	return inUse
}
