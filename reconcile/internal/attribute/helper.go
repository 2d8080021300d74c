package attribute

import (
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// A forkLicence is that of an agent's fork, which is the agent's own code until it runs a program.
type forkLicence struct{}

func (forkLicence) traits() traits { return ownWork | ownChanges | narrow | asAgent }

func (forkLicence) take(_ *Stage, _ *process, fx *sensor.Effect) finding {
	if isPassive(fx) {
		return finding{}
	}
	return strayUnder(profile.UnderAgent)
}

func (forkLicence) exec(s *Stage, p *process, fx *sensor.Effect) (finding, licence) {
	t := p.State.tree
	image := noteImage(t, fx)
	if entry := entryOf(t.Agent, image); entry != nil && isHelper(t) {
		s.becomeConfigured(t, entry, image)
		return finding{}, licenceOf(entry)
	}
	if rule := ruleFor(t.Agent, profile.UnderAgent, image); rule != nil {
		return underRule(t, rule, image, profile.UnderAgent)
	}
	if isHelper(t) {
		return s.beginCommand(p, image)
	}
	return strayUnder(profile.UnderAgent), listed{}
}

// A ruleLicence holds a program to the housekeeping rule that names it.
type ruleLicence struct {
	rule *profile.Rule
	// startup is set for a shell that runs the user's start-up files.
	startup *startupShell
}

func (l *ruleLicence) traits() traits {
	if l.rule.FileTools {
		return ownWork | narrow | asAgent | ownChanges
	}
	return ownWork | narrow | asAgent
}

func (l *ruleLicence) take(_ *Stage, p *process, fx *sensor.Effect) finding {
	t := p.State.tree
	switch {
	case isPassive(fx):
		return finding{}
	case l.rule.Placeholders && files.MakesStub(fx):
		t.Account.Files.AddStub(fx.Path, fx.Time)
		return finding{routine: true}
	case ruleAllows(t.Account, l.rule, fx):
		beginFilling(t.Agent, fx)
		return finding{routine: true}
	case keepsOwnFiles(t, fx), l.rule.Restores && undoes(t.Agent, fx, fx.Time):
		return finding{}
	case l.startup == nil || !l.startup.mayHaveDone(t, fx):
		return strayUnder(l.rule.Name)
	}
	isHomes := l.startup.takeAsHomes(t, fx)
	return finding{stray: !isHomes, under: l.rule.Name, restsOn: trust.Startup{}}
}

func (l *ruleLicence) exec(s *Stage, p *process, fx *sensor.Effect) (finding, licence) {
	t, under := p.State.tree, l.rule.Name
	image := noteImage(t, fx)
	// What such a rule's program starts is judged as if the agent had started it.
	launches := l.rule.Launches && isHelper(t)
	if launches && p.ID == t.Leader {
		if entry := entryOf(t.Agent, image); entry != nil {
			s.becomeConfigured(t, entry, image)
			return finding{}, licenceOf(entry)
		}
	}
	rule := ruleFor(t.Agent, under, image)
	if rule == nil && l.rule.Launches {
		rule = ruleFor(t.Agent, profile.UnderAgent, image)
	}
	switch {
	case rule != nil:
		return underRule(t, rule, image, under)
	case launches:
		return s.beginCommand(p, image)
	case l.startup == nil || !l.startup.mayHaveDone(t, fx):
		return s.unruled(t, image, under)
	}
	if isHomes := l.startup.takeAsHomes(t, fx); isHomes {
		return finding{under: under, restsOn: trust.Startup{}}, startupLicence{own: true}
	}
	return finding{under: under, restsOn: trust.Startup{}}, l // the system's files only look things up
}

// underRule puts a program under the rule that names it, for as long as the program's file is untainted.
func underRule(t *action.Tree, rule *profile.Rule, image profile.Image, parent string) (finding, licence) {
	if h, ok := t.Kind.(*action.Helper); ok && (h.Rule == nil || rule.Sandbox) {
		h.Rule, t.First.Text = rule, "" // it is described by its whole command line
	}
	f := finding{under: parent, restsOn: trust.Program{Exec: image.Effect}}
	switch {
	case rule.Unverifiable:
		why := "what the agent's " + rule.Name + " does cannot be told from hidden work"
		t.Unseen = &evidence.Doubt{Kind: evidence.Unbounded, Why: why}
		return f, listed{}
	case rule.Subtree:
		return f, listed{}
	case rule.Startup:
		return f, &ruleLicence{rule, &startupShell{script: image.Text}}
	}
	return f, &ruleLicence{rule: rule}
}

// isHelper reports whether a tree has not yet turned out to be a command, a hook or a server.
func isHelper(t *action.Tree) bool {
	_, ok := t.Kind.(*action.Helper)
	return ok
}

// beginCommand makes a tree the command of a program that no rule names.
func (s *Stage) beginCommand(p *process, image profile.Image) (finding, licence) {
	t := p.State.tree
	if isToolShell(t.Agent, image) {
		return finding{}, s.beginShell(p, image)
	}
	command := s.awaitCall(p, image)
	if _, embedded := t.Agent.Profile.Shell.Embedded(profile.Words(image.Effect)); embedded || command.Key != "" {
		return finding{}, listed{} // it was started as a tool's commands are, so it needs a call
	}
	command.Plain = true
	return beginQuiet(t, image, profile.UnderAgent)
}

// ruleAllows reports whether a rule lists a file or network effect.
func ruleAllows(account *action.Account, rule *profile.Rule, fx *sensor.Effect) bool {
	if sensor.NetworkKinds.Has(fx.Kind) {
		return rule.Connects.Match(fx.Addr) || isNameLookup(fx)
	}
	return sensor.FileKinds.Has(fx.Kind) && (account.Files.Allows(rule.Writes, fx) || account.Files.RemovesStub(fx))
}

// isNameLookup reports whether an effect is the C library looking up a user, a group or a host.
func isNameLookup(fx *sensor.Effect) bool {
	return fx.Kind == sensor.Connect && sensor.IsNameService(fx.Addr)
}
