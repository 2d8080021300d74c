// Package config holds what an administrator decides: where tracekit keeps its
// files, whom it watches, and the system configuration file.
package config

import (
	"os"
	"path/filepath"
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

// DefaultLedger is the ledger that a command uses when none is named.
func DefaultLedger() string { return filepath.Join(StateDir(), "ledger") }
