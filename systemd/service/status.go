package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"tracekit/guard/gate"
	"tracekit/internal/catalog"
	"tracekit/internal/config"
	"tracekit/internal/record"
	"tracekit/pipeline/taints"
	"tracekit/signer"
	"tracekit/signer/ledger"
	"tracekit/systemd"
	"tracekit/systemd/people"
)

const (
	// lowSpace is the free space below which the ledger's disk is a problem.
	lowSpace = 64 << 20
	// startPatience is how long to wait for a service that is starting.
	startPatience = 15 * time.Second
)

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
	// Bytes is the ledger's size, and BytesPerDay its growth over the last week.
	Bytes       int64  `json:"bytes"`
	BytesPerDay int64  `json:"bytes_per_day"`
	Retention   string `json:"retention"`
	// Stored is the time up to which everything is in the ledger.
	Stored time.Time `json:"stored,omitzero"`
	// Blind counts the ledger's blind stretches, and LastBlind is the latest.
	Blind     int           `json:"blind"`
	LastBlind *record.Blind `json:"last_blind,omitempty"`
	Tainted   int           `json:"tainted"`
	// Own is set when this is only what the service tells a person of themselves.
	Own bool `json:"own,omitempty"`
}

// Inspect examines the install that the file at path configures. Without root it
// gives only what the service tells the caller.
func Inspect(path string) (*Status, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("system mode is not installed: sudo tracekit install --user NAME")
	}
	paths, _ := config.LoadPaths(path) // Load finds a fault too
	s := &Status{Ledger: paths.Ledger(), Problems: []string{}, Warnings: []string{}, Users: []record.User{}}
	if os.Geteuid() != 0 {
		return s, s.inspectOwn(paths)
	}
	settings, invalid := Load(path)
	if invalid != nil {
		s.problem("the configuration has a fault: %v", invalid)
	}
	s.inspectService(paths)
	if systemd.Running() && paths == (config.Paths{}).OrDefaults() {
		s.inspectUnits()
	}
	s.inspectSigner(paths)
	inUse := s.inspectLedger()
	tainted, err := taints.Open(paths.State).List()
	s.Tainted = len(tainted)
	if err != nil {
		s.problem("%v", err)
	}
	if invalid != nil {
		return s, nil
	}
	if s.Service && inUse != nil && !slices.Equal(inUse.Files, settings.Pipeline.Config.Files) {
		s.Warnings = append(s.Warnings, "the configuration has changed since the service read it: systemctl reload tracekit")
	}
	s.Retention, s.Warnings = settings.Retention.String(), append(s.Warnings, settings.Warnings()...)
	return s, nil
}

// Await returns once the service records under these settings. A reload only asks it to.
func Await(settings *Settings) error {
	for deadline := time.Now().Add(startTime); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		s := &Status{Ledger: settings.Paths.Ledger()}
		inUse := s.inspectLedger()
		_, phase, _ := ReadState(settings.Paths.State)
		if inUse != nil && slices.Equal(inUse.Files, settings.Pipeline.Config.Files) && phase != Starting {
			return nil
		}
	}
	return errors.New("the service has not taken up the configuration: see tracekit status")
}

const failing = "the signer is not storing the service's records; is the disk full?"

func (s *Status) inspectOwn(paths config.Paths) error {
	s.Own = true
	conn, err := people.DialAt(paths.PeopleSocket(), people.Request{})
	if errors.Is(err, people.ErrNoService) {
		s.problem("%v", err)
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w: use sudo", err)
	}
	told := conn.Admitted
	s.Service, s.Signer, s.Hooks, s.Users = true, !told.Failing, told.Hooks, []record.User{*told.User}
	if told.Failing {
		s.problem(failing)
	}
	return conn.Close()
}

func (s *Status) inspectService(paths config.Paths) {
	state, phase, err := ReadState(paths.State)
	for deadline := time.Now().Add(startPatience); phase == Starting && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
		state, phase, err = ReadState(paths.State)
	}
	s.Service, s.Stored = phase != Stopped, state.Stored
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		s.problem("%v", err)
	case phase == Stopped:
		s.problem("the service is not running")
	case phase == Starting:
		s.problem("the service is still starting")
	case state.Failing:
		s.problem(failing)
	default:
		warnings, _ := gate.AskWarnings(paths.HookSocket) // a socket that is down shows among the units
		s.Warnings = append(s.Warnings, warnings...)
	}
}

func (s *Status) inspectSigner(paths config.Paths) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	client, err := signer.Dial(ctx, paths.SignerSocket, signer.Options{})
	if err == nil {
		err = client.Close()
	}
	s.Signer = err == nil
	if err != nil {
		s.problem("%v", err)
	}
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
	s.Records = head.Size
	if err != nil {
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
	service, began := false, time.Time{}
	known.States(func(r *record.Record) {
		switch {
		case r.Start != nil:
			service, began = r.Start.Mode == Mode, cmp.Or(began, r.Start.Time)
		case r.Blind != nil:
			s.Blind, s.LastBlind = s.Blind+1, r.Blind
		case service && r.Config != nil:
			s.Users, s.Hooks, inUse = r.Config.Users, r.Config.Hooks, r.Config
		}
	})
	s.Bytes, s.BytesPerDay = growth(s.Ledger, began, time.Now())
	var disk unix.Statfs_t
	if unix.Statfs(s.Ledger, &disk) == nil && disk.Bfree*uint64(disk.Bsize) < lowSpace {
		free := fmt.Sprintf("the ledger's disk has %d MiB free: see tracekit prune", disk.Bfree*uint64(disk.Bsize)>>20)
		s.Warnings = append(s.Warnings, free)
	}
	return inUse
}
