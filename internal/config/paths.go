// Package config holds what an administrator decides: where tracekit keeps its
// files, whom it watches, and the system configuration file.
package config

import (
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"sync"
)

// The places of a system install.
const (
	File         = "/etc/tracekit/config.yaml"
	PolicyFile   = "/etc/tracekit/policy.yaml"
	SystemState  = "/var/lib/tracekit"
	SystemLedger = SystemState + "/ledger"
	SignerSocket = "/run/tracekit-signer.sock"
	HookSocket   = "/run/tracekit-hook.sock"
	PinDir       = "/sys/fs/bpf/tracekit"
)

// ServiceState names the file that a service keeps in its state folder.
const ServiceState = "service.json"

// StateDir is where the caller's tracekit keeps what it must remember. Root's
// does not depend on the environment, which sudo may have kept from a watched user.
func StateDir() string {
	if os.Geteuid() == 0 {
		return SystemState
	}
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "tracekit")
	}
	return filepath.Join(os.Getenv("HOME"), ".local", "state", "tracekit")
}

// OwnLedger is the ledger in the caller's [StateDir].
func OwnLedger() string { return filepath.Join(StateDir(), "ledger") }

// DefaultLedger is the ledger that a command uses when none is named: the
// service's for a user whom it watches, or else the caller's own.
func DefaultLedger() string {
	if system := Watching(); system != nil {
		return system.Paths.Ledger()
	}
	return OwnLedger()
}

// BehindService reports whether the caller reaches the ledger in dir through the service.
func BehindService(dir string) bool {
	return Watching() != nil && filepath.Clean(dir) == DefaultLedger()
}

// Watching returns the system's configuration if it names the caller, who is not
// root, and otherwise nil. It only chooses defaults: the service decides whom it serves.
var Watching = sync.OnceValue(func() *System {
	if os.Geteuid() == 0 {
		return nil
	}
	system, err := parseFile(File)
	if err != nil {
		return nil
	}
	if system.userNamed(strconv.Itoa(os.Getuid())) >= 0 {
		return system
	}
	if caller, err := user.Current(); err == nil && system.userNamed(caller.Username) >= 0 {
		return system
	}
	return nil
})
