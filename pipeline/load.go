package pipeline

import (
	"path/filepath"
	"slices"

	"tracekit/internal/launch"
	"tracekit/reconcile/profile"
)

// Moves returns the variables of env that move an agent's folder, sorted.
func Moves(profiles []*profile.Profile, env []string) (moves []string) {
	for _, p := range profiles {
		for name := range p.Moves {
			if dir := launch.Getenv(env, name); dir != "" {
				moves = append(moves, name+"="+dir)
			}
		}
	}
	slices.Sort(moves)
	return slices.Compact(moves)
}

// Load returns the options of the command named mode, with the given profile files
// and policy. It notes where those are, for whoever judges a killed run.
func Load(mode string, profileFiles []string, policyFile string) (Options, error) {
	o, err := NewOptions(mode, profileFiles)
	if err != nil {
		return o, err
	}
	for _, file := range profileFiles {
		o.Config.Profiles = append(o.Config.Profiles, absolute(file))
	}
	o.Config.Policy = absolute(policyFile)
	return o, o.UsePolicy(policyFile)
}

// absolute returns a path that holds in any folder, or none for none.
func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil && path != "" {
		return whole
	}
	return path
}
