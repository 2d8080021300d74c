package run

import (
	"os"
	"slices"

	"tracekit/internal/launch"
	"tracekit/internal/proc"
	"tracekit/pipeline"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// daemons returns the running agents that a launch with the environment env may
// hand its work to: the user's daemons that keep their files in the same place.
func daemons(profiles []*profile.Profile, user launch.User, env []string) (pids []uint32) {
	home, err := os.Stat(user.Home)
	if err != nil {
		return nil
	}
	for _, p := range proc.OfUser(user.UID) {
		program, _ := os.Readlink(p.Path("exe"))
		if !profile.IsDaemon(profiles, &sensor.Effect{Kind: sensor.Running, Path: program, Argv: p.Argv()}) {
			continue
		}
		theirs := p.Environ()
		theirHome, _ := os.Stat(p.Path("root") + launch.Getenv(theirs, "HOME"))
		if os.SameFile(home, theirHome) && slices.Equal(pipeline.Moves(profiles, env), pipeline.Moves(profiles, theirs)) {
			pids = append(pids, p.PID)
		}
	}
	return pids
}
