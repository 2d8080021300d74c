package reconcile

import (
	"slices"
	"strings"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

func (e *Engine) profile(name string) *profile.Profile {
	if i := slices.IndexFunc(e.config.Profiles, func(p *profile.Profile) bool { return p.Name == name }); i >= 0 {
		return e.config.Profiles[i]
	}
	return nil
}

// isTranscript reports whether path is where some agent keeps a transcript.
func (e *Engine) isTranscript(u *user, path string) bool {
	rest := u.inHome(path)
	for _, p := range e.config.Profiles {
		if p.Transcripts.Match(path, rest) {
			return true
		}
	}
	return false
}

// identify remembers a transcript's inode, so that it is known under any name.
func (u *user) identify(l *log, path string, file sensor.FileID) {
	if l.file == file {
		return
	}
	u.inodes.Remove(l.file)
	if l.file = file; file.Ino != 0 {
		u.inodes.Put(file, strings.Clone(path), maxFiles)
		u.setup.watchFolders(path)
	}
}

// ownTranscript notes an agent's change to one of its transcripts. It reports
// false when the file belongs to another agent that is still running and this
// one was started by a call, which is how a command would pose as the agent.
func (e *Engine) ownTranscript(a *agent, path string, fx *sensor.Effect) bool {
	l := a.user.logAt(path)
	if a.within != nil && !a.profile.SharedStore && slices.ContainsFunc(l.writers, func(w *agent) bool {
		return w.within != a.within && w.life.to.IsZero()
	}) {
		return false
	}
	switch {
	case fx.Kind == sensor.Unlink || fx.Kind == sensor.Rename && path == fx.Path:
		l.dropped = a.within == nil || slices.Contains(l.writers, a)
		a.user.identify(l, path, sensor.FileID{})
	case fx.Kind == sensor.Write || fx.Kind == sensor.Rename:
		l.dropped = false
		a.claimLog(l)
		a.user.identify(l, path, fx.File)
	}
	return true
}

// tampering returns the transcript that a file effect changed, if any.
func (e *Engine) tampering(u *user, fx *sensor.Effect) (string, bool) {
	if fx.Kind == sensor.Mkdir || fx.Kind == sensor.Link && fx.Flags&sensor.Symbolic != 0 && !e.isTranscript(u, fx.To) {
		return "", false
	}
	for _, path := range [...]string{fx.Path, fx.To} {
		if path != "" && e.isTranscript(u, path) {
			l := u.logAt(path)
			l.foreign = true
			if fx.Kind == sensor.Unlink {
				u.identify(l, path, sensor.FileID{})
			}
			return path, true
		}
		if fx.Kind == sensor.Rename && u.setup.isFolder(path) {
			for file := range u.inodes.Values() {
				if strings.HasPrefix(file, path+"/") {
					return path, true
				}
			}
		}
	}
	if fx.File.Ino == 0 {
		return "", false
	}
	return u.inodes.Get(fx.File)
}

func tampered(fx *sensor.Effect, what string) *ruling {
	return &ruling{reason: Tampered, did: Describe(fx), deciding: []sensor.Effect{keep(fx)}, rule: what}
}

// control raises the alarm when a process takes hold of an agent, or of a
// process whose deeds are excused.
func (e *Engine) control(t *tree, fx *sensor.Effect) {
	target := e.processes.byID[fx.Target]
	if target == nil || target.tree == t {
		return
	}
	if target.agent != nil || target.tree.explainer != nil || target.role == chore || target.role == startup {
		e.alarm(t, tampered(fx, "it took control of the agent, or of a process that needs no call"))
	}
}

func (e *Engine) alarm(t *tree, r *ruling) {
	if t.alarm == nil {
		t.alarm = r
		e.schedule.wake(t)
	}
}
