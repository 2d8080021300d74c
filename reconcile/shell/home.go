package shell

import (
	"slices"

	"tracekit/sensor"
)

// HomeMayDo reports whether the user's own start-up files spell out a deed, or
// run text that cannot be read here.
func (c *Check) HomeMayDo(e *sensor.Effect) bool {
	return slices.ContainsFunc(c.env.Startup.prelude(loginFiles), func(p *plan) bool { return p.open || c.explainBy(p, e) > Stray })
}
