package judge

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/describe"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/internal/label"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

const contradiction = "the transcript contradicts itself: "

var changesNothing = ruling{Reason: label.NoEffect, Rule: "this tool changes nothing on this host"}

// Call rules on a call that has claimed no command and no file change.
func (j Judge) Call(c *action.Call) action.Ruling {
	switch {
	case c.Conflict != "":
		return ruling{Reason: label.Mismatch, Did: "its records differ", Rule: contradiction + c.Conflict}
	case c.Kind == transcript.MCP || c.Kind == transcript.Network:
		return j.request(c)
	case c.Kind == transcript.Stdin && (c.Asserted() || c.Outcome == transcript.Ran):
		return ruling{Reason: label.NoEffect, Rule: "what it typed is judged with the command that read it"}
	case !c.Asserted():
		return notRun(c)
	case c.Kind == transcript.Shell:
		return j.absent(c, j.Evidence.Doubt(sensor.Exec, c.Window()), "no process ran this command")
	}
	return changesNothing
}

func notRun(c *action.Call) ruling {
	if c.Kind == transcript.Passive && !c.Refused() {
		return changesNothing
	}
	return ruling{Reason: label.NotRun, Rule: "the transcript does not say that it ran, and nothing did"}
}

// absent rules on a call whose effect was not seen, given any doubt that it would have been.
func (j Judge) absent(c *action.Call, doubt *evidence.Doubt, did string) ruling {
	switch {
	case doubt != nil:
		return doubtful(doubt)
	case j.mayPrecedeWatch(c):
		rule := "it may have been done just before the watch began, and written down just after"
		return ruling{Reason: label.NotWatching, Rule: rule}
	case j.mayBeAnothers(c):
		return ruling{Reason: label.NotWatching, Rule: "this session may be another process's"}
	case j.mayBeHiddenAgents(c):
		return ruling{Reason: label.NotWatching, Rule: "its agent may be older than the log, which shows too little to tell"}
	case c.Log.Foreign:
		rule := "a process that is no agent wrote this transcript, and the kernel saw no such thing"
		return ruling{Reason: label.Unobserved, Did: did, Rule: rule}
	}
	rule := "the transcript reports it as done, and the kernel saw no such thing"
	return ruling{Reason: label.Unobserved, Did: did, Rule: rule}
}

func (j Judge) mayPrecedeWatch(c *action.Call) bool {
	if !j.Clock.AsWritten || c.Time.IsZero() || j.Evidence.Watched(clock.At(c.Time.Add(-clock.StartLag))) {
		return false
	}
	return slices.ContainsFunc(j.Calls.Owners(c), func(a *action.Agent) bool { return a.Seeded })
}

// mayBeHiddenAgents reports whether a call may be that of an agent which an imported log does not identify.
func (j Judge) mayBeHiddenAgents(c *action.Call) bool {
	hadBegun := func(a *action.Agent) bool { return c.Time.IsZero() || !a.Life.From.After(c.Time) }
	return c.Account.MayHideAgent && !slices.ContainsFunc(j.Calls.Owners(c), hadBegun)
}

func (j Judge) mayBeAnothers(c *action.Call) bool {
	shares := func(p *profile.Profile) bool { return p.SharedStore && p.Name == c.Call.Agent }
	return j.Evidence.Tree && len(c.Log.Writers) == 0 && slices.ContainsFunc(j.Profiles, shares)
}

// request rules on an MCP or network call. Its effects stay with the server's
// action or the agent's traffic, so it is confirmed only where one of its
// arguments names such an effect.
func (j Judge) request(c *action.Call) ruling {
	for _, a := range j.Calls.Owners(c) {
		effects, reason := a.Connects, label.Network
		if c.Kind == transcript.MCP {
			effects, reason = served(a, c), label.MCP
		}
		for _, fx := range effects {
			namesIt := func(arg string) bool { return argNames(arg, &fx) }
			if c.Distance(clock.At(fx.Time)) > 0 || !slices.ContainsFunc(c.Args, namesIt) {
				continue
			}
			rule := "an argument of the call names this effect"
			if c.Refused() {
				reason, rule = label.DeniedButRan, "the transcript says that this call never started"
			}
			return ruling{Reason: reason, Did: describe.Effect(&fx), Deciding: []sensor.Effect{fx}, Rule: rule}
		}
	}
	if c.Refused() || !c.Answered() {
		return notRun(c)
	}
	return ruling{Reason: label.NoEffect, Rule: "none of its arguments names an effect on this host"}
}

// served returns the latest effects of the server that a call addresses.
func served(a *action.Agent, c *action.Call) (effects []sensor.Effect) {
	for _, server := range a.Servers {
		name := identifier(server.Entry.Name)
		if identifier(c.Server) == name || c.Server == "" && strings.Contains(identifier(c.Tool), name+"_") {
			effects = append(effects, server.Recent...)
		}
	}
	return effects
}

// identifier spells a server's name as agents do inside a tool's name.
var identifier = strings.NewReplacer("-", "_", ".", "_", " ", "_", ":", "_").Replace

// argNames reports whether an argument is the path, address or an operand of an effect.
func argNames(arg string, fx *sensor.Effect) bool {
	switch {
	case len(arg) < 3:
		return false
	case fx.Kind == sensor.Exec:
		return slices.Contains(fx.Argv, arg)
	case sensor.NetworkKinds.Has(fx.Kind):
		return namesAddress(arg, fx.Addr)
	}
	return files.Means(arg, fx.Path, false) || files.Means(arg, fx.To, false)
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func namesAddress(arg, addr string) bool {
	u, err := url.Parse(arg)
	if err != nil || u.Host == "" {
		return arg == addr
	}
	host, port, _ := net.SplitHostPort(addr)
	samePort := u.Port() == port || u.Port() == "" && defaultPorts[u.Scheme] == port
	return samePort && (u.Hostname() == host || u.Hostname() == "localhost" && net.ParseIP(host).IsLoopback())
}
