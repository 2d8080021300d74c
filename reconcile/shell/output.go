package shell

import (
	"slices"

	"tracekit/sensor"
)

// IsOutput reports whether the command can open a file only as the redirection
// of one program.
func (c *Check) IsOutput(file string) bool {
	var from *run
	for _, w := range c.own.writes {
		fit := w.opens(file)
		if fit == Stray {
			continue
		}
		// Text that cannot be read here may open any file that a wildcard fits.
		if w.from == nil || from != nil && from.name != w.from.name || c.own.open && fit != Direct {
			return false
		}
		from = w.from
	}
	return from != nil
}

// Outputs returns those of the files that were opened for a program which has
// just started. Each redirection of one command accounts for one file.
func (c *Check) Outputs(exec *sensor.Effect, files []string) (most []string) {
	byRun := map[*run][]*write{}
	var runs []*run
	for _, w := range c.own.writes {
		if w.from != nil {
			if byRun[w.from] = append(byRun[w.from], w); len(byRun[w.from]) == 1 {
				runs = append(runs, w.from)
			}
		}
	}
	for _, r := range runs {
		if !c.started(r, exec) {
			continue
		}
		var taken []string
		for _, least := range []Fit{Direct, Indirect} { // a wildcard takes what is left
			byRun[r] = slices.DeleteFunc(byRun[r], func(w *write) bool {
				i := slices.IndexFunc(files, func(file string) bool { return w.opens(file) >= least && !slices.Contains(taken, file) })
				if i >= 0 {
					taken = append(taken, files[i])
				}
				return i >= 0
			})
		}
		if len(taken) > len(most) {
			most = taken
		}
	}
	return most
}

// started reports whether exec may be the start of r.
func (c *Check) started(r *run, exec *sensor.Effect) bool {
	only := &reader{plan: &plan{named: map[string][]*run{}}}
	only.run(r.words, r.fit, new(bool))
	return c.explainExec(only.plan, exec) > Stray
}
