// Package systemd runs tracekit as two system services.
//
// tracekit-signer.service holds the key and the ledger. tracekit.service senses,
// reads transcripts and reconciles. The files in units/ define them, for
// [Install] and for packages alike. The rest of this package is what a running
// service needs from systemd, and all of it also works without systemd.
package systemd

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tracekit/internal/atomicfile"
	"tracekit/internal/config"
)

//go:embed units
var unitFiles embed.FS

// The units.
const (
	SignerSocket = "tracekit-signer.socket"
	Signer       = "tracekit-signer.service"
	HookSocket   = "tracekit.socket"
	Service      = "tracekit.service"
)

// Units lists the units in the order in which they start.
var Units = []string{SignerSocket, Signer, HookSocket, Service}

const (
	packagedProgram = "/usr/bin/tracekit"
	copiedProgram   = "/usr/local/bin/tracekit"
	unitDir         = "/etc/systemd/system"
	ledgerGroup     = "tracekit-ledger"
)

// Running reports whether systemd manages this host.
func Running() bool {
	_, err := os.Stat("/run/systemd/system")
	return err == nil
}

// Install puts the program and the units in place, and starts them or makes
// them take up what has changed. It returns where the program is.
func Install() (program string, err error) {
	program, changed, err := placeProgram()
	if err != nil {
		return "", err
	}
	if _, err := run("systemd-sysusers", "--inline", "g "+ledgerGroup+" -"); err != nil {
		return "", err
	}
	for _, unit := range Units {
		wrote, err := placeUnit(unit, program)
		if err != nil {
			return "", err
		}
		changed = changed || wrote
	}
	states, err := States()
	if err != nil {
		return "", err
	}
	var steps [][]string
	if changed || slices.ContainsFunc(Units, func(unit string) bool { return !states[unit].Enabled }) {
		steps = append(steps, append([]string{"enable"}, Units...)) // which also reloads systemd
	}
	if changed {
		steps = append(steps, []string{"try-restart", Signer, Service})
	} else if states[Service].Active == "active" {
		steps = append(steps, []string{"reload", Service})
	}
	steps = append(steps, append([]string{"start"}, Units...))
	for _, step := range steps {
		if _, err := systemctl(step...); err != nil {
			said, _ := run("journalctl", "--no-pager", "--output=cat", "--lines=5", "--since=-2min", "--identifier=tracekit")
			return "", fmt.Errorf("%w\n%ssystemd keeps trying until you run: tracekit uninstall", err, said)
		}
	}
	return program, nil
}

// placeProgram copies this program to where no other user can replace it,
// unless a package has put it in such a place.
func placeProgram() (path string, changed bool, err error) {
	if self, _ := os.Executable(); self == packagedProgram {
		return self, false, config.Protected(self)
	}
	program, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		return "", false, err
	}
	changed, err = place(copiedProgram, program, 0o755)
	return copiedProgram, changed, errors.Join(err, config.Protected(copiedProgram))
}

// placeUnit writes a unit, unless the program's package has brought it.
func placeUnit(unit, program string) (changed bool, err error) {
	path := filepath.Join(unitDir, unit)
	if program == packagedProgram && packaged(unit) {
		err := os.Remove(path) // it would hide the package's
		if errors.Is(err, fs.ErrNotExist) {
			return false, nil
		}
		return true, err
	}
	text, err := unitFiles.ReadFile("units/" + unit)
	if err != nil {
		return false, err
	}
	return place(path, bytes.ReplaceAll(text, []byte(packagedProgram), []byte(program)), 0o644)
}

func packaged(unit string) bool {
	for _, dir := range []string{"/usr/lib/systemd/system", "/lib/systemd/system"} {
		if _, err := os.Stat(filepath.Join(dir, unit)); err == nil {
			return true
		}
	}
	return false
}

func place(path string, content []byte, mode fs.FileMode) (changed bool, err error) {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) && config.Protected(path) == nil {
		return false, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return false, err
	}
	return true, atomicfile.Write(path, content, mode)
}

// Reload has the service, if it runs, take up the configuration.
func Reload() error {
	_, err := systemctl("try-reload-or-restart", Service)
	return err
}

// Uninstall stops the units and removes those that [Install] wrote.
func Uninstall() error {
	states, err := States()
	if err != nil {
		return err
	}
	// The service goes before the signer, so that its last records are taken.
	for _, unit := range []string{HookSocket, Service, SignerSocket, Signer, Ship} {
		if states[unit].Loaded {
			if _, err := systemctl("disable", "--now", unit); err != nil {
				return err
			}
		}
		if err := os.Remove(filepath.Join(unitDir, unit)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	_, err = systemctl("daemon-reload")
	return err
}

// A State is what systemd says of a unit.
type State struct {
	Loaded  bool   `json:"loaded"`
	Enabled bool   `json:"enabled"`
	Active  string `json:"active"`
}

// States returns the state of each of the [Units], and of [Ship].
func States() (map[string]State, error) {
	show := []string{"show", "--property=Id,LoadState,UnitFileState,ActiveState", Ship}
	out, err := systemctl(append(show, Units...)...)
	states := map[string]State{}
	for block := range strings.SplitSeq(out, "\n\n") {
		values := map[string]string{}
		for line := range strings.SplitSeq(block, "\n") {
			name, value, _ := strings.Cut(line, "=")
			values[name] = value
		}
		states[values["Id"]] = State{
			Loaded: values["LoadState"] == "loaded", Enabled: values["UnitFileState"] == "enabled",
			Active: values["ActiveState"],
		}
	}
	return states, err
}

func systemctl(args ...string) (string, error) { return run("systemctl", args...) }

func run(program string, args ...string) (string, error) {
	out, err := exec.Command(program, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.Join(strings.Fields(string(exit.Stderr)), " "))
	}
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return string(out), nil
}
