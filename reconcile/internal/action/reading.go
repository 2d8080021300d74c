package action

import (
	"slices"

	"tracekit/internal/redact"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// A Reading is one command that a shell's script can stand for.
type Reading struct {
	Text string
	// Preamble is what the shell runs before it, by the agent's settings.
	Preamble string
	// Strays are the shell's effects that do not follow from it.
	Strays []sensor.Effect
	// Check compares it with the shell's effects. It is nil until there has been one, or a review.
	Check *shell.Check

	tree    *Tree
	command *Command
}

// NewReading returns a reading of the tree's command.
func (t *Tree) NewReading(text string) *Reading {
	return &Reading{Text: text, tree: t, command: t.Command()}
}

// BeginCheck makes the Check, unless there is one, from what is now known of the shell.
func (r *Reading) BeginCheck() {
	if r.Check != nil {
		return
	}
	t := r.tree
	r.Check = shell.NewCheck(r.Preamble+r.Text, shell.Env{
		Cwd: r.command.Image.Cwd, Home: t.Account.Files.Home(t.Agent.Cwd), Shell: r.command.Argv,
		Startup: t.Account.Trust.ShellStartup(), StandIns: t.Agent.Profile.Shell.StandIns,
		Guards: t.Agent.Profile.Shell.Guards, Exits: r.command.SeesExits, IsScript: r.mayBeScript,
	})
}

// Taint returns a taint on a file that the command's shell has read, or nil.
func (r *Reading) Taint() *trust.Taint {
	if r.tree.Taint != nil {
		return r.tree.Taint
	}
	return r.tree.Account.Trust.Tainted(trust.NamedIn(r.command.Script), r.tree.Start)
}

// mayBeScript reports whether a command word may be a script with no #! line.
// A shim or a tainted shell gets no such benefit.
func (r *Reading) mayBeScript(word string) bool {
	setup := r.tree.Account.Trust
	return setup.MayBeScript(word) && r.Taint() == nil && setup.Tainted(trust.Named(word), r.tree.Start) == nil
}

// PossibleScripts returns the command words that started no program, while a
// file of that name had its mode set in a folder that may be on the search path.
// No effect shows whether bash ran that file, so it is a doubt and no excuse.
func (r *Reading) PossibleScripts() []string {
	if r.Check == nil || !r.tree.Account.Trust.KnowsScripts() {
		return nil
	}
	_, names := r.Check.Unstarted()
	if len(names) == 0 {
		return nil
	}
	folders := slices.Concat(r.Check.Folders(), trust.SearchFolders)
	slices.Sort(folders)
	folders = slices.Compact(folders)
	return slices.DeleteFunc(names, func(name string) bool {
		return !slices.ContainsFunc(folders, func(folder string) bool { return r.mayBeScript(folder + "/" + name) })
	})
}

// Masked reports whether an effect was printed with a mask in place of a secret, and read back.
func Masked(fx *sensor.Effect) bool { return fx.Flags&sensor.Masked != 0 }

// BeforeMask returns an exec as if its arguments were cut at the first secret.
func BeforeMask(fx *sensor.Effect) *sensor.Effect {
	if !Masked(fx) {
		return fx
	}
	argv, masked := redact.BeforeMask(fx.Argv)
	if !masked {
		return fx
	}
	cut := *fx
	cut.Argv, cut.Fidelity = argv, sensor.Cut
	return &cut
}
