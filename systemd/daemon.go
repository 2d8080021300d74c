package systemd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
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
	return ListenAt(path, mode)
}

// ListenAt is [Listen] for a socket that systemd does not pass.
func ListenAt(path string, mode fs.FileMode) (net.Listener, error) {
	dir := filepath.Dir(path)
	if _, err := os.Stat(dir); err != nil {
		if err := cmp.Or(os.MkdirAll(dir, 0o755), os.Chmod(dir, 0o755)); err != nil { // whatever the umask
			return nil, err
		}
	}
	if err := config.Protected(dir); err != nil {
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

// Unconfined returns a command line that runs argv outside this unit's sandbox, in
// which no file can be written. Without systemd that is argv itself.
func Unconfined(argv []string) []string {
	if os.Getenv("INVOCATION_ID") == "" || !Running() {
		return argv
	}
	run := []string{"systemd-run", "--quiet", "--pipe", "--wait", "--collect", "--property=RuntimeMaxSec=15", "--"}
	for _, word := range argv {
		run = append(run, strings.ReplaceAll(word, "$", "$$")) // systemd would expand it
	}
	return run
}

// Ready tells systemd that the service is at work.
func Ready(status string) {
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
