package gate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/hook"
	"tracekit/guard/gate/risk"
	"tracekit/internal/config"
	"tracekit/transcript"
)

// ServiceSocket returns where the service answers hooks, if it is installed.
func ServiceSocket() (socket string, installed bool) {
	if _, err := os.Lstat(config.File); errors.Is(err, fs.ErrNotExist) {
		return "", false
	}
	paths, _ := config.LoadPaths(config.File) // a fault gives the default socket
	return paths.HookSocket, true
}

// DecideAlone is [Gate.Decide] for a hook with no service, which keeps the
// session's history among the user's own files. The decision stands even if
// there is an error, which says that the history was not kept.
func (g *Gate) DecideAlone(ctx context.Context, e *hook.Event) (*decision.Decision, error) {
	if e.Kind != transcript.HookCall && e.Kind != transcript.HookPrompt {
		return nil, nil
	}
	dir := filepath.Join(config.StateDir(), "gate")
	history := risk.LoadHistory(dir, e.Session)
	d := g.Decide(ctx, e, os.Getenv("HOME"), history)
	if d != nil {
		d.UID = uint32(os.Getuid())
	}
	if err := history.Save(dir, e.Session); err != nil {
		return d, fmt.Errorf("the session's history is not kept: %w", err)
	}
	return d, nil
}
