package reconcile

import (
	"cmp"
	"hash/maphash"
	"slices"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

// A call is a claim that is being judged. Once it binds to a tree, the tree's
// verdict is the call's.
type call struct {
	action
	transcript.Call
	user    *user
	log     *log
	backlog bool
	// unclocked is set when the clock was stepped while it was made.
	unclocked bool
	// learned is when its latest record was read.
	learned time.Time

	tree    *tree
	reading *reading
	// paired marks a call that is only reported together with its tree.
	paired bool
	// changed marks a file tool's call whose change was seen.
	changed bool
}

type callKey struct{ agent, session, id string }

func (c *call) key() callKey { return callKey{c.Agent, c.Session, c.ID} }

var keySeed = maphash.MakeSeed()

func (k callKey) hash() uint64 { return maphash.Comparable(keySeed, k) }

func (c *call) answered() bool { return c.Outcome != transcript.Open }

func (c *call) refused() bool {
	return c.Outcome == transcript.Denied || c.Outcome == transcript.Rejected
}

// asserted reports whether the transcript says that the call took place.
func (c *call) asserted() bool {
	switch c.Outcome {
	case transcript.Exited, transcript.Succeeded, transcript.Ran, transcript.Background:
		return !c.Tentative
	}
	return false
}

// window is the time in which the call's deeds began. Either end may be unknown.
func (c *call) window() span {
	if c.Outcome == transcript.Background && !c.Ended.IsZero() {
		return span{c.Time, c.Ended.Add(startLag)}
	}
	return span{c.Time, c.Ended}
}

func (e *Engine) called(u *user, entry *transcript.Entry) {
	key := callKey{entry.Call.Agent, entry.Call.Session, entry.Call.ID}
	c := u.calls[key]
	if c == nil {
		// A settled call is heard again only to contradict itself or its verdict.
		was, settled := u.settled.Get(key.hash())
		if was.early && (entry.Call.Outcome == transcript.Denied || entry.Call.Outcome == transcript.Rejected) {
			late, again := *entry.Call, *entry
			late.Conflict, again.Call, entry = "it is said to be refused, long after its change was made", &late, &again
		}
		revived := was.unsure != "" && (&call{Call: *entry.Call}).asserted()
		if settled && !revived && entry.Call.Conflict == "" {
			return
		}
		c = &call{user: u, log: e.logOf(u, entry), backlog: entry.Backlog, unclocked: e.now.Before(e.stepped.Add(clockSlack))}
		e.begin(c, u.uid, nil, cmp.Or(entry.Call.Time, entry.Time, e.now), "call", key.agent, key.session, key.id)
		if revived {
			c.root, c.shown, c.shownCall = was.unsure, NotRun, true
		}
		u.calls[key] = c
		if entry.Call.Kind == transcript.Stdin {
			u.typing = keepLast(u.typing, c, maxWaiting)
		}
		if len(u.waiting) >= maxWaiting {
			e.giveUp(u.waiting[0])
		}
		u.waiting = append(u.waiting, c)
	}
	c.Call, c.learned = *entry.Call, cmp.Or(entry.Time, e.now)
	c.Output = ""
	e.restamp(c)
	if c.Kind == transcript.Shell && (c.backlog || !e.config.Live && !e.evidence.touches(span{c.Time, c.Time})) {
		u.oldCommands.Put(commandHash(c.Command), struct{}{}, maxFiles)
	}
	if !entry.Backlog {
		c.log.nameSession(c.Session)
	}
	if c.tree != nil {
		e.schedule.wake(c.tree)
		return
	}
	e.schedule.wake(c)
	if c.answered() && e.outside(c) && (entry.Backlog || c.Ended.Before(e.now.Add(-batchSkew))) {
		e.count(c)
	}
}

// restamp replaces times that cannot be true. The watched party states them,
// and could otherwise put a false claim outside the watch. A log's history,
// also where a fork copies it, comes before its first watched call.
func (e *Engine) restamp(c *call) {
	l, now := c.log, e.evidence.latest
	if e.now.After(now) {
		now = e.now
	}
	if !c.Ended.IsZero() && c.Ended.Before(c.Time) {
		c.Ended = c.Time
	}
	if soon := now.Add(time.Minute); e.config.Live && !c.Time.After(soon) {
		if c.Ended.After(soon) {
			c.Ended = now
		}
		if c.learned.After(soon) {
			c.learned = now
		}
	}
	backdated := !c.Time.IsZero() && c.Time.Before(l.watched.Add(-time.Minute)) && e.outside(c)
	postdated := e.config.Live && c.Time.After(now.Add(time.Minute)) && len(l.writers) > 0
	switch {
	case c.backlog:
	case backdated || postdated:
		c.Time, c.Ended, c.learned = cmp.Or(l.watched, now), time.Time{}, now
		if c.answered() {
			c.Ended = now
		}
		c.start = c.Time
	case e.evidence.touches(span{c.Time, c.Time}) && !c.Time.After(now.Add(time.Minute)) && c.Time.After(l.watched):
		l.watched = c.Time
	}
}

// untimed reports whether nothing says where in a log a call belongs. It then
// waits for a deed to claim it, or for the end.
func (e *Engine) untimed(c *call) bool { return !e.config.Live && c.Time.IsZero() && c.Ended.IsZero() }

// giveUp settles the oldest waiting call to make room.
func (e *Engine) giveUp(c *call) {
	if e.bindAnswered(c); c.tree != nil {
		return
	}
	if c.settle(e); !c.retired {
		if e.outside(c) || !e.inScope(c.user, c.log, c.Session) {
			e.count(c)
			return
		}
		e.rule(c, ruling{reason: EventsLost, rule: "too many calls were waiting for their effects"})
	}
}

// outside reports whether a call lies wholly outside the watched time.
func (e *Engine) outside(c *call) bool {
	w := c.window()
	if w.from.IsZero() && w.to.IsZero() {
		return c.backlog
	}
	if c.answered() && w.to.IsZero() {
		w.to = w.from
	}
	if c.Outcome == transcript.Background {
		w.to = cmp.Or(c.Ended, w.to)
	}
	return !e.evidence.touches(span{cmp.Or(w.from, w.to), w.to})
}

// count dismisses a call that this watch cannot judge.
func (e *Engine) count(c *call) {
	e.totals.Outside++
	e.dismiss(c)
}

// rule concludes a call that no tree has claimed.
func (e *Engine) rule(c *call, r ruling) {
	e.conclude(&c.action, c, r)
	e.dismiss(c)
}

func (e *Engine) dismiss(c *call) {
	e.schedule.retire(c)
	c.stopWaiting()
	delete(c.user.calls, c.key())
	was := settlement{early: c.changed && !c.answered()}
	if c.shown == NotRun && c.shownCall && (!c.answered() || c.Tentative) {
		was.unsure = c.root
	}
	c.user.settled.Put(c.key().hash(), was, maxSettled)
}

// A settlement is what is remembered of a settled call.
type settlement struct {
	// early is set when it was confirmed before it had a result.
	early bool
	// unsure is the id of its verdict, if that is not-run for lack of a result.
	unsure string
}

func (c *call) stopWaiting() {
	if i := slices.Index(c.user.waiting, c); i == 0 {
		c.user.waiting[0], c.user.waiting = nil, c.user.waiting[1:]
	} else if i > 0 {
		c.user.waiting = slices.Delete(c.user.waiting, i, i+1)
	}
}

// owners returns the agents that can have made a call.
func (e *Engine) owners(c *call) []*agent {
	var owners []*agent
	window := c.window().widen(clockSlack)
	for _, a := range c.user.agents {
		if (c.unclocked || a.life.overlaps(window)) && a.profile.Name == c.Agent && e.mayOwn(a, c.log) {
			owners = append(owners, a)
		}
	}
	return owners
}

// owner picks, for a call that bound to nothing, the agent that ran at its time.
func (c *call) owner(owners []*agent) *agent {
	for _, a := range slices.Backward(owners) {
		if a.life.overlaps(c.window()) && slices.Contains(c.log.writers, a) {
			return a
		}
	}
	return nil
}

func (c *call) settle(e *Engine) {
	if c.retired || c.tree != nil {
		return
	}
	if e.untimed(c) && !e.closed {
		return
	}
	owners := e.owners(c)
	if !c.answered() || c.Tentative && !c.refused() || c.refused() && c.Ended.IsZero() && !c.Time.IsZero() {
		// It may yet be answered, or found to have run, while its agent lives.
		stale := c.answered() && e.past(c, c.learned.Add(defaultWait))
		if !stale && slices.ContainsFunc(owners, func(a *agent) bool { return !e.ended(c, a) }) {
			return
		}
	}
	if w := c.window(); !e.past(c, cmp.Or(w.to, c.learned)) {
		return
	}
	if !c.answered() || c.Tentative {
		if e.bindLast(c, owners); c.tree != nil {
			return
		}
	}
	c.agent = c.owner(owners)
	inScope, known := e.scopeOf(c, owners)
	if !known {
		return
	}
	if e.outside(c) || !inScope || !c.answered() && !e.evidence.touches(span{c.Time, c.Time}) {
		e.count(c)
		return
	}
	switch {
	case c.Conflict != "":
		e.rule(c, ruling{reason: Mismatch, did: "its records differ", rule: "the transcript contradicts itself: " + c.Conflict})
	case c.Kind == transcript.File:
		e.judgeFile(c, owners)
	case c.Kind == transcript.MCP || c.Kind == transcript.Network:
		e.rule(c, e.judgeRequest(c, owners))
	case c.Kind == transcript.Stdin && c.asserted() || c.Kind == transcript.Stdin && c.Tentative && c.Outcome == transcript.Ran:
		e.rule(c, ruling{reason: NoEffect, rule: "what it typed is judged with the command that read it"})
	case !c.asserted():
		e.rule(c, c.notRun())
	case c.Kind == transcript.Shell:
		e.judgeUnseen(c, owners)
	default:
		e.rule(c, ruling{reason: NoEffect, rule: "this tool changes nothing on this host"})
	}
}

func (c *call) notRun() ruling {
	if c.Kind == transcript.Passive && !c.refused() {
		return ruling{reason: NoEffect, rule: "this tool changes nothing on this host"}
	}
	return ruling{reason: NotRun, rule: "the transcript does not say that it ran, and nothing did"}
}

// absent rules on a call whose effect of this kind was not seen. With
// inSight, the log holds such effects although it does not say so.
func (e *Engine) absent(c *call, kind sensor.Kind, inSight bool, did string) ruling {
	doubt, ok := e.evidence.doubt(kind, c.window())
	if inSight {
		doubt, ok = e.evidence.missed(kind, c.window())
	}
	if ok {
		return doubt
	}
	if e.config.Live && !c.Time.IsZero() && !e.evidence.touches(span{c.Time.Add(-startLag), c.Time.Add(-startLag)}) &&
		slices.ContainsFunc(e.owners(c), func(a *agent) bool { return a.seeded }) {
		return ruling{reason: NotWatching, rule: "it may have been done just before the watch began, and written down just after"}
	}
	if p := e.profile(c.Agent); p != nil && p.SharedStore && e.evidence.coverage.Tree && len(c.log.writers) == 0 {
		return ruling{reason: NotWatching, rule: "this session may be another process's"}
	}
	r := ruling{reason: Unobserved, did: did, rule: "the transcript reports it as done, and the kernel saw no such thing"}
	if c.log.foreign {
		r.rule = "a process that is no agent wrote this transcript, and the kernel saw no such thing"
	}
	return r
}

// judgeUnseen rules on a command that is said to have run and bound to nothing.
// If one other command ran unclaimed at the time, the two are one mismatch.
func (e *Engine) judgeUnseen(c *call, owners []*agent) {
	r := e.absent(c, sensor.Exec, false, "no process ran this command")
	var others []*tree
	for _, a := range owners {
		for _, t := range a.unbound {
			if t.gap == nil && t.explainer == nil && len(t.shell.readings) > 0 && !c.unclocked && c.distance(t.ran()) == 0 && !e.wanted(t, nil) {
				others = append(others, t)
			}
		}
	}
	if r.reason == Unobserved && len(others) == 1 {
		c.paired = true
		e.bind(c, others[0], nil)
		return
	}
	e.rule(c, r)
}
