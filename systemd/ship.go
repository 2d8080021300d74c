package systemd

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"tracekit/internal/config"
)

// Ship is the optional unit that ships the ledger to a fleet.
const Ship = "tracekit-ship.service"

// The files that the ship unit reads.
const (
	shipCredentials = "/etc/tracekit/fleet.creds"
	shipEnvironment = "/etc/tracekit/fleet.env"
	// shipSuffix makes the name of the fleet's program of tracekit's.
	shipSuffix = "-fleet"
)

// A Fleet says where a host ships its ledger.
type Fleet struct {
	credentials []byte
	servers     string
}

// NewFleet checks a host's credentials file, and a comma-separated list of host:port.
func NewFleet(credentials, servers string) (*Fleet, error) {
	text, err := os.ReadFile(credentials)
	switch {
	case err != nil:
		return nil, err
	case !bytes.Contains(text, []byte("BEGIN NATS USER JWT")):
		return nil, fmt.Errorf("%s does not hold credentials from tracekit fleet enroll", credentials)
	case !regexp.MustCompile(`^([\w.:\[\]-]+:\d+,)+$`).MatchString(servers + ","):
		return nil, fmt.Errorf("%q is not a list of servers such as n1:4222,n2:4222", servers)
	}
	return &Fleet{text, servers}, nil
}

// InstallShip starts the ship unit for the tracekit that [Install] put at
// program. With a nil fleet it only upgrades a unit that is enabled.
func InstallShip(program string, fleet *Fleet) error {
	states, err := States()
	if err != nil || fleet == nil && !states[Ship].Enabled {
		return err
	}
	changed, err := placeShipper(program)
	if err != nil {
		return err
	}
	if fleet != nil {
		credentials, first := place(shipCredentials, fleet.credentials, 0o600)
		servers, second := place(shipEnvironment, []byte("SERVERS="+fleet.servers+"\n"), 0o644)
		changed, err = changed || credentials || servers, cmp.Or(first, second)
	}
	wrote, failed := placeUnit(Ship, program)
	if err = cmp.Or(err, failed); err != nil {
		return err
	}
	start := "start"
	if changed || wrote {
		start = "restart"
	}
	if _, err = systemctl("enable", Ship); err == nil {
		_, err = systemctl(start, Ship)
	}
	return err
}

// placeShipper copies the fleet's program from beside this one, if it is there.
func placeShipper(program string) (changed bool, err error) {
	self, err := os.Executable()
	if err != nil {
		return false, err
	}
	source, path := filepath.Join(filepath.Dir(self), filepath.Base(program)+shipSuffix), program+shipSuffix
	content, err := os.ReadFile(source)
	if err == nil {
		changed, err = place(path, content, 0o755)
	} else if _, absent := os.Stat(path); absent == nil && errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err != nil {
		return false, fmt.Errorf("shipping needs %s beside tracekit: %w", filepath.Base(path), err)
	}
	return changed, config.Protected(path)
}
