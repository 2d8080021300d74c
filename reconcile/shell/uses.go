package shell

import (
	"path"
	"slices"
)

// A Use is a part of a start-up file or snapshot that a shell relied on.
type Use struct {
	File string
	// Definition is the digest of one alias or function. It is empty if the whole file counts.
	Definition string
	// Replaces is set when the definition took the place of an installed program, which never ran.
	Replaces bool
}

// Uses returns the parts that explained an effect, or that define a command
// which was reached and did not start as written.
func (c *Check) Uses() (uses []Use) {
	c.prove(&proof{step: func(s *step, _ certainty, _ bool) {
		if !s.bare || s.run == nil || *s.run.seen {
			return
		}
		for _, def := range c.meaning[s.name] {
			ran := slices.ContainsFunc(c.linked[def].named[path.Base(s.name)], func(r *run) bool { return *r.seen })
			uses = append(uses, Use{def.file.path, def.digest(), !ran && slices.Contains(def.file.programs, s.name)})
		}
	}})
	for _, defs := range c.meaning {
		for _, def := range defs {
			switch p := c.linked[def]; {
			case p.used && p.open:
				uses = append(uses, Use{File: def.file.path})
			case p.used:
				uses = append(uses, Use{File: def.file.path, Definition: def.digest()})
			}
		}
	}
	for _, file := range c.ran {
		uses = append(uses, Use{File: file})
	}
	return uses
}
