package pipeline

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"tracekit/internal/tail"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// maxWithin bounds the table of processes that are below an agent.
const maxWithin = 1 << 16

// An agentLaunch is the start of an agent. It says where the agent's
// configuration is: in its working directory, and on its command line.
type agentLaunch struct {
	Agent, Cwd string
	UID        uint32
	Time       time.Time
	// Settings are JSON texts or paths.
	Settings []string
}

// launches finds agents' starts among the effects.
type launches struct {
	profiles []*profile.Profile
	found    func(agentLaunch)
	// within holds the processes below an agent. What a call puts on an agent's
	// command line is the watched party's choice, and explains nothing.
	within map[sensor.ProcessID]bool
}

func (l *launches) effect(e *sensor.Effect, at reconcile.Place) {
	switch {
	case e.Kind == sensor.Exit:
		delete(l.within, e.Process)
	case e.Kind != sensor.Fork && e.Kind != sensor.Exec && e.Kind != sensor.Running:
	case at.Agent != e.Process && at.Agent != (sensor.ProcessID{}):
		if len(l.within) < maxWithin {
			l.within[e.Process] = true
		}
	case e.Kind != sensor.Fork:
		if p := profile.Recognise(l.profiles, e); p != nil {
			agent := agentLaunch{Agent: p.Name, Cwd: e.Cwd, UID: e.UID, Time: e.Time}
			if !l.within[e.Process] && !l.within[e.Parent] && len(l.within) < maxWithin {
				agent.Settings = settingsIn(e.Argv)
			}
			l.found(agent)
		}
	}
}

// settingsIn returns the values of --settings, and of --mcp-config, which takes several.
func settingsIn(argv []string) (values []string) {
	wanted := 0
	for _, arg := range argv {
		option, value, joined := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return values
		case (option == "--settings" || option == "--mcp-config") && joined:
			values, wanted = append(values, value), 0
		case arg == "--settings":
			wanted = 1
		case arg == "--mcp-config":
			wanted = 16
		case strings.HasPrefix(arg, "-"):
			wanted = 0
		case wanted > 0:
			values, wanted = append(values, arg), wanted-1
		}
	}
	return values
}

// configure emits the settings on the agent's command line. One that cannot be
// read explains nothing.
func (a agentLaunch) configure(emit func(*transcript.Entry)) {
	for _, arg := range a.Settings {
		setup, err := tail.Settings(arg, a.Cwd, a.UID)
		if err != nil {
			continue
		}
		file := filepath.Clean(arg)
		if strings.HasPrefix(strings.TrimSpace(arg), "{") {
			file = fmt.Sprintf("the command line (%.4x)", sha256.Sum256([]byte(arg)))
		} else if !filepath.IsAbs(arg) {
			file = filepath.Join(cmp.Or(a.Cwd, "/"), arg)
		}
		emit(&transcript.Entry{Type: transcript.Configured, Agent: a.Agent, UID: a.UID, File: file, Time: a.Time, Setup: setup})
	}
}
