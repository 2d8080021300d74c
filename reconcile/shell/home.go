package shell

import (
	"slices"

	"tracekit/sensor"
)

// HomeMayDo reports whether the user's own start-up files spell out an effect, or
// run text that cannot be read here.
func (c *Check) HomeMayDo(e *sensor.Effect) bool {
	mayDo := func(p *plan) bool { return p.open || c.explainBy(p, e) > Stray }
	return slices.ContainsFunc(c.env.Startup.prelude(loginFiles), mayDo)
}
