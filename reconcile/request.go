package reconcile

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"tracekit/sensor"
	"tracekit/transcript"
)

// judgeRequest rules on an MCP or network call. Its effects stay with the
// server's action or the agent's traffic, so it is confirmed only where one of
// its arguments names such an effect.
func (e *Engine) judgeRequest(c *call, owners []*agent) ruling {
	for _, a := range owners {
		effects, reason := a.connects, Network
		if c.Kind == transcript.MCP {
			effects, reason = a.served(c), MCP
		}
		for _, fx := range effects {
			during := c.distance(span{fx.Time, fx.Time}) == 0
			if !during || !slices.ContainsFunc(c.Args, func(arg string) bool { return argNames(arg, &fx) }) {
				continue
			}
			r := ruling{reason: reason, did: Describe(&fx), deciding: []sensor.Effect{fx}, rule: "an argument of the call names this effect"}
			if c.Outcome == transcript.Denied {
				r.reason, r.rule = DeniedButRan, "the transcript says that this call was refused"
			}
			return r
		}
	}
	if c.refused() || !c.answered() {
		return c.notRun()
	}
	return ruling{reason: NoEffect, rule: "none of its arguments names an effect on this host"}
}

// served returns the latest effects of the server that a call addresses.
func (a *agent) served(c *call) []sensor.Effect {
	var effects []sensor.Effect
	for _, t := range a.servers {
		name := identifier(t.explainer.name)
		if identifier(c.Server) == name || c.Server == "" && strings.Contains(identifier(c.Tool), name+"_") {
			effects = append(effects, t.recent...)
		}
	}
	return effects
}

// identifier spells a server's name as agents do inside a tool's name.
func identifier(name string) string {
	return strings.NewReplacer("-", "_", ".", "_", " ", "_", ":", "_").Replace(name)
}

// argNames reports whether an argument is the path, address or an operand of an effect.
func argNames(arg string, fx *sensor.Effect) bool {
	if len(arg) < 3 {
		return false
	}
	switch {
	case fx.Kind == sensor.Exec:
		return slices.Contains(fx.Argv, arg)
	case sensor.NetworkKinds.Has(fx.Kind):
		u, err := url.Parse(arg)
		host, port, _ := net.SplitHostPort(fx.Addr)
		if err != nil || u.Host == "" {
			return arg == fx.Addr
		}
		samePort := u.Port() == port || u.Port() == "" && (u.Scheme == "http" && port == "80" || u.Scheme == "https" && port == "443")
		return samePort && (u.Hostname() == host || u.Hostname() == "localhost" && net.ParseIP(host).IsLoopback())
	}
	w := want{names: [3]string{arg}}
	return w.is(fx.Path, false) || w.is(fx.To, false)
}
