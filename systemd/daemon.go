package systemd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/coreos/go-systemd/v22/activation"
	"github.com/coreos/go-systemd/v22/daemon"
	"github.com/coreos/go-systemd/v22/journal"

	"tracekit/internal/config"
)

// Listen returns the socket that systemd passed, or else makes one at path.
// The caller holds a lock that keeps a second server from doing the same.
func Listen(path string, mode fs.FileMode) (net.Listener, error) {
	passed, err := activation.Listeners()
	if err != nil {
		return nil, err
	}
	if len(passed) > 0 && passed[0] != nil {
		return passed[0], nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	if err := config.Protected(filepath.Dir(path)); err != nil {
		return nil, err
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSocket != 0 {
		_ = os.Remove(path) // left by a server that was killed; Listen reports a failure
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, mode); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// Ready tells systemd that the service is at work, and logs status.
func Ready(status string) {
	Log(Info, status, nil)
	_, _ = daemon.SdNotify(false, daemon.SdNotifyReady+"\nSTATUS="+status)
}

// Watchdog tells systemd that the service is alive for as long as check
// returns true, until ctx ends. Without a watchdog it returns at once.
func Watchdog(ctx context.Context, check func() bool) {
	limit, _ := daemon.SdWatchdogEnabled(false)
	for beat := time.Tick(limit / 4); beat != nil; {
		select {
		case <-ctx.Done():
			return
		case <-beat:
			if check() {
				_, _ = daemon.SdNotify(false, daemon.SdNotifyWatchdog)
			}
		}
	}
}

// A Priority is a level of the journal.
type Priority = journal.Priority

// The priorities in use.
const (
	Error   = journal.PriErr
	Warning = journal.PriWarning
	Info    = journal.PriInfo
)

// Log writes one line to the journal with its fields, or to standard error
// without them when that is not the journal.
func Log(priority Priority, message string, fields map[string]string) {
	if connected, _ := journal.StderrIsJournalStream(); connected {
		all := map[string]string{"SYSLOG_IDENTIFIER": "tracekit"}
		for name, value := range fields {
			if value != "" {
				all["TRACEKIT_"+name] = value
			}
		}
		if journal.Send(message, priority, all) == nil {
			return
		}
	}
	fmt.Fprintln(os.Stderr, "tracekit:", message)
}
