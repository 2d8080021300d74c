package scenario

import (
	"math/rand/v2"
	"path"

	"tracekit/reconcile/shell/shelltest"
)

// Random has an agent run n commands that depend only on the seed. Two in
// three are generated, and the rest are drawn from a list in agents' styles.
// Odd seeds use zsh.
func Random(r Release, seed uint64, n int) *Scenario {
	s := New(r.Agent + "-random")
	if seed%2 == 1 {
		s.Shell = "/usr/bin/zsh"
	}
	s.Prepare = shelltest.Setup + s.Prepare
	s.Files[".bashrc"], s.Files[".zshrc"] = shelltest.Startup, shelltest.Startup
	s.Files[".profile"] = ". ~/.bashrc\n"
	s.Env = append(s.Env, "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR=1")

	dialect := path.Base(s.Shell)
	if r.Agent == Gemini.Agent { // it runs bash whatever the user's shell
		dialect = "bash"
	}
	generator, written, random := shelltest.New(seed, dialect), shelltest.Written(), rand.New(rand.NewPCG(seed, 0))
	actions := make([]Action, n)
	for i := range actions {
		actions[i].Sh = generator.Command()
		if i%3 == 2 {
			actions[i].Sh = written[random.IntN(len(written))]
		}
	}
	s.Cast(r, Options{}).Run(actions...)
	return s
}
