package reconcile

import (
	"slices"

	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// outsiderExec takes a program that starts with no agent above it.
func (e *Engine) outsiderExec(p *process, fx *sensor.Effect) {
	t := p.tree
	if t.first.Effect == nil {
		kept := keep(fx)
		t.first.Effect = &kept
	}
	if e.becomeAgent(p, fx) {
		// Every program on the way here was a launcher. What else those
		// processes start from now on is an action of its own.
		for q := p; q != nil; q = q.parent {
			t.launches = slices.DeleteFunc(t.launches, func(l sensor.Effect) bool { return l.Process == q.id })
			q.opensTrees = q != p
		}
		return
	}
	p.opensTrees = shell.IsShell(fx.Argv) && shell.ReadsCommands(fx.Argv)
	p.rule = nil
	if len(t.strays) > 0 {
		return
	}
	for _, prof := range e.config.Profiles {
		if p.rule = prof.Rule(profile.UnderLauncher, profile.Image{Effect: fx}); p.rule != nil {
			return
		}
	}
	if len(t.launches) == maxRecent {
		e.stray(t, &t.launches[0], profile.UnderLauncher)
		return
	}
	t.launches = append(t.launches, keep(fx))
}

func (e *Engine) outsiderDeed(p *process, fx *sensor.Effect) {
	t := p.tree
	if len(t.strays) == 0 && !t.seeded && !nameService(fx) && (p.rule == nil || !t.user.ruleAllows(p.rule, fx)) {
		e.stray(t, fx, profile.UnderLauncher)
	}
}

// judgeOutsider rules on a tree that has no agent above it.
func (e *Engine) judgeOutsider(t *tree, over bool) (ruling, bool) {
	r := ruling{reason: Unreported, said: saidNothing, did: t.describe(), rule: "no agent started this, so no call can explain it"}
	switch {
	case t.leader.PID == 0:
		return ruling{reason: NotCovered, did: r.did, rule: "the source does not say which process did this"}, true
	case t.seeded:
		return t.judgeSeeded(over)
	case t.launched != nil && len(t.strays)+len(t.launches) == 0:
		return ruling{reason: Housekeeping, did: r.did, rule: "it only launched " + t.launched.profile.Name}, over || e.longRunning(t)
	case t.launched != nil:
		r.deciding = append(t.strayEffects(), t.launches[:min(len(t.launches), maxStrays)]...)
		r.did = Describe(&r.deciding[0])
		r.rule = "the process that launched " + t.launched.profile.Name + " also did this, and no call can explain it"
		r.suggest = t.user.suggest(t.launched.profile, t.first, stray{r.deciding[0], profile.UnderLauncher})
		return r, true
	case len(t.strays) > 0:
		r.deciding = t.strayEffects()
		return r, true
	case t.first.Effect == nil:
		return ruling{reason: NoEffect, did: r.did, rule: "it ran no program and changed nothing"}, over
	}
	return r, over || e.past(t, t.start.Add(launcherWait))
}
