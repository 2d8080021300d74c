package reconcile

import (
	"slices"

	"tracekit/sensor"
)

// An output is a file that a launcher's shell opened for a program. It is a
// stray unless that program turns out to be an agent, or to launch one.
type output struct {
	sensor.Effect
	program sensor.ProcessID // zero until it has started
}

// scriptOf returns the shell whose script p runs, if any. Once that shell has
// launched an agent, each of its forks is a tree of its own.
func (e *Engine) scriptOf(p *process, fx *sensor.Effect) *launchShell {
	if parent := e.processes.find(fx.Parent); p.launch == nil && p.tree.first.Effect == nil && parent != nil {
		return parent.launch
	}
	return p.launch
}

// holdOutput reports whether a deed is a redirection that can wait for its program.
func (e *Engine) holdOutput(p *process, fx *sensor.Effect) bool {
	t, l := p.tree, e.scriptOf(p, fx)
	if l == nil || fx.Kind != sensor.Write || len(t.outputs) >= maxStrays {
		return false
	}
	if l.read(t.user); !l.check.IsOutput(fx.Path) {
		return false
	}
	if !slices.ContainsFunc(t.outputs, func(o output) bool { return o.awaits(fx.Process) && o.Path == fx.Path }) {
		t.outputs = append(t.outputs, output{Effect: keep(fx)})
		e.schedule.wake(t)
	}
	return true
}

// takeOutputs gives a program that starts the files that were opened for it:
// by its own process under bash, and before the fork under dash.
func (e *Engine) takeOutputs(p *process, fx *sensor.Effect) {
	l := e.scriptOf(p, fx)
	if l == nil {
		return
	}
	opener := p
	if !slices.ContainsFunc(p.tree.outputs, func(o output) bool { return o.awaits(p.id) }) {
		if opener = e.processes.find(fx.Parent); opener == nil {
			return
		}
	}
	var files []string
	for _, o := range opener.tree.outputs {
		if o.awaits(opener.id) {
			files = append(files, o.Path)
		}
	}
	if len(files) == 0 {
		return
	}
	l.read(p.tree.user)
	for _, file := range l.check.Outputs(fx, files) {
		held := &opener.tree.outputs
		i := slices.IndexFunc(*held, func(o output) bool { return o.awaits(opener.id) && o.Path == file })
		taken := output{(*held)[i].Effect, p.id}
		*held = slices.Delete(*held, i, i+1)
		p.tree.outputs = append(p.tree.outputs, taken)
	}
}

func (o *output) awaits(opener sensor.ProcessID) bool {
	return o.Process == opener && o.program == sensor.ProcessID{}
}

func (t *tree) outputEffects() []sensor.Effect {
	effects := make([]sensor.Effect, len(t.outputs))
	for i, o := range t.outputs {
		effects[i] = o.Effect
	}
	return effects
}
