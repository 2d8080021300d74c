// Package mirror reads what a fleet's collector keeps: a copy of each host's
// ledger, the witness's cosignature of it, and the alarms about it.
//
// A mirror is an ordinary ledger with no private key, so every reader of
// ledgers reads it. This package does not depend on NATS.
package mirror

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tracekit/internal/atomicfile"
	"tracekit/signer/ledger"
)

// Names in a fleet's directory, and in each mirror.
const (
	MirrorsDir     = "mirrors"     // a ledger for each host
	HostsDir       = "hosts"       // HOST.pub, the enrolled key of each host
	WitnessKeyFile = "witness.pub" // verifies the cosignatures

	WitnessedFile = "witnessed" // the latest cosigned checkpoint
	AlarmsFile    = "alarms"    // those that stand, as JSON Lines
)

// A Host is one mirror.
type Host struct{ Name, Dir string }

// Hosts returns, by name, the mirrors in a fleet's directory or in any folder
// of ledgers. It returns none if dir is itself a ledger.
func Hosts(dir string) ([]Host, error) {
	if ledger.Exists(dir) {
		return nil, nil
	}
	dir = within(dir, MirrorsDir)
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var hosts []Host
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); ledger.Exists(path) {
			hosts = append(hosts, Host{entry.Name(), path})
		}
	}
	return hosts, err
}

// within returns the named folder of dir if there is one, and else dir.
func within(dir, name string) string {
	if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.IsDir() {
		return filepath.Join(dir, name)
	}
	return dir
}

// Enrolled returns the paths, by host, of the HOST.pub files in a folder or in
// a fleet's directory.
func Enrolled(dir string) (map[string]string, error) {
	dir = within(dir, HostsDir)
	entries, err := os.ReadDir(dir)
	paths := map[string]string{}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".pub"); ok {
			paths[name] = filepath.Join(dir, entry.Name())
		}
	}
	return paths, err
}

// A Kind is a sort of alarm.
type Kind string

// The kinds of alarm.
const (
	Fork     Kind = "fork"     // the host's key signed two histories
	Rollback Kind = "rollback" // the host's ledger became shorter
	Invalid  Kind = "invalid"  // what came is not what the enrolled key signed
	Gap      Kind = "gap"      // the mirror cannot go on, as after too early a prune
	Silent   Kind = "silent"   // nothing has come for too long
	Back     Kind = "back"     // a silent host is heard again
)

// Tampering reports whether the alarm is evidence against the host's ledger.
func (k Kind) Tampering() bool { return k == Fork || k == Rollback || k == Invalid }

// An Alarm is what a collector has to say about a host.
type Alarm struct {
	Time    time.Time `json:"time"`
	Host    string    `json:"host"`
	Kind    Kind      `json:"kind"`
	Message string    `json:"message"`
	// Mirrored is the mirror's checkpoint at that time. Offered is the host's
	// checkpoint that contradicts the mirror.
	Mirrored string `json:"mirrored,omitempty"`
	Offered  string `json:"offered,omitempty"`
}

// Alarms returns the standing alarms about the mirror in dir, oldest first.
func Alarms(dir string) ([]Alarm, error) {
	path := filepath.Join(dir, AlarmsFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var alarms []Alarm
	for line := range bytes.Lines(data) {
		var alarm Alarm
		if err := json.Unmarshal(line, &alarm); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(alarms)+1, err)
		}
		alarms = append(alarms, alarm)
	}
	return alarms, err
}

// Raise stores an alarm, and reports whether it is news: whether none of its
// kind stood. A Back only ends a silence.
func Raise(dir string, alarm Alarm) (news bool, err error) {
	alarms, err := Alarms(dir)
	if err != nil {
		return false, err
	}
	if alarm.Kind == Back {
		alarms = slices.DeleteFunc(alarms, func(a Alarm) bool { return a.Kind == Silent })
	} else if slices.ContainsFunc(alarms, func(a Alarm) bool { return a.Kind == alarm.Kind }) {
		return false, nil
	} else {
		alarms = append(alarms, alarm)
	}
	var lines bytes.Buffer
	for _, a := range alarms {
		_ = json.NewEncoder(&lines).Encode(a) // plain data
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return true, err
	}
	return true, atomicfile.Write(filepath.Join(dir, AlarmsFile), lines.Bytes(), 0o640)
}
