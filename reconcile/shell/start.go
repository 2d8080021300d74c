package shell

import (
	"path"
	"slices"
	"time"

	"tracekit/sensor"
)

// maxEarlyForks bounds the forks that are remembered as made before the command.
const maxEarlyForks = 1024

// A commandStart is the point at which a shell left its start-up files and
// began its command. No effect marks it, so it is taken from the first effect
// that only the command spells out.
type commandStart struct {
	known bool
	time  time.Time
	// argv is that of the exec which showed it.
	argv []string
	// forks holds, for each early process, when its branch left the shell. A job
	// that a start-up file leaves running may act long after the command began.
	forks map[sensor.ProcessID]time.Time
}

func (s *commandStart) noteFork(e *sensor.Effect) {
	branched, early := s.forks[e.Parent]
	if s.known && !early || len(s.forks) == maxEarlyForks {
		return
	}
	if !early {
		branched = e.Time
	}
	if s.forks == nil {
		s.forks = map[sensor.ProcessID]time.Time{}
	}
	s.forks[e.Process] = branched
}

// origin returns when the shell itself set an effect going.
func (s *commandStart) origin(e *sensor.Effect) time.Time {
	if branched, ok := s.forks[e.Process]; ok {
		return branched
	}
	return e.Time
}

// follows reports whether the command may have begun only after e was set going.
func (s *commandStart) follows(e *sensor.Effect) bool { return !s.known || s.origin(e).Before(s.time) }

// noteStart looks at whether an effect shows that the command has begun. If the
// same program runs again, the first may have been a start-up file's after all.
func (c *Check) noteStart(e *sensor.Effect) {
	s := &c.start
	switch {
	case c.opening == noFiles:
	case !s.known && c.pins(e) && !c.startupSpells(e):
		s.known, s.time, s.argv = true, s.origin(e), cloneStrings(e.Argv)
	case s.known && e.Kind == sensor.Exec && slices.Equal(e.Argv, s.argv) && s.origin(e).After(s.time):
		s.time = s.origin(e)
	}
}

// pins reports whether the command names an effect too closely for start-up
// code to have done the same by chance.
func (c *Check) pins(e *sensor.Effect) bool {
	if e.Kind == sensor.Write {
		return slices.ContainsFunc(c.own.writes, func(w *write) bool { return !w.handle && w.opens(e.Path) == Direct })
	}
	if e.Kind != sensor.Exec || len(e.Argv) == 0 {
		return false
	}
	argv, _ := ownArguments(e)
	fitsClosely := func(r *run) bool {
		args := r.words[1:]
		return (len(args) == 0 || slices.ContainsFunc(args, word.narrows)) && c.fits(r, argv[1:], e.Fidelity)
	}
	return slices.ContainsFunc(c.plans, func(p *plan) bool {
		return slices.ContainsFunc(p.named[path.Base(argv[0])], fitsClosely)
	})
}

func (c *Check) startupSpells(e *sensor.Effect) bool {
	return slices.ContainsFunc(c.env.Startup.prelude(c.opening), func(p *plan) bool { return c.fit(p, e) >= Indirect })
}
