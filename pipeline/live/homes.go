package live

import (
	"cmp"
	"fmt"
	"slices"

	"tracekit/internal/recent"
	"tracekit/internal/tail"
	"tracekit/pipeline/places"
	"tracekit/pipeline/reader"
	"tracekit/sensor"
)

// A home is one user's reader.
type home struct {
	*reader.Client
	// active is set when its account has done something since the last request.
	active bool
	// container is set if the reader works inside one.
	container *container
}

// homes are the watched users' readers.
type homes struct {
	all []*home
	// last is the home of the last effect's account.
	last *home
	// allActive is set by an effect that could be any account's, as after sudo.
	allActive bool
}

func (hs *homes) of(uid uint32) *home {
	for _, h := range hs.all {
		if h.Spec.User.UID == uid && h.container == nil {
			return h
		}
	}
	return nil
}

// markActive notes that an effect may need a word from its account's transcripts.
func (hs *homes) markActive(uid uint32) {
	if hs.last == nil || hs.last.Spec.User.UID != uid {
		hs.last = hs.of(uid)
	}
	if hs.last == nil {
		hs.allActive = true
		return
	}
	hs.last.active = true
}

func (hs *homes) changed() bool { return slices.ContainsFunc(hs.all, (*home).Changed) }
func (hs *homes) awaited() bool { return slices.ContainsFunc(hs.all, (*home).Awaited) }

func (w *Watch) startReaders(o Options) (err error) {
	reading := w.Reading()
	reading.Since = w.Handover.ReadSince()
	if o.Dial == nil {
		o.Dial = reader.StartProcess
	}
	for _, user := range o.Users {
		if user.Home == "" {
			w.Complain(fmt.Errorf("uid %d has no account, so no transcript is read: name its home with --home", user.UID))
			continue
		}
		spec := reader.Spec{User: user, Options: reading}
		client := &reader.Client{Spec: spec, Dial: o.Dial, Emit: w.entry, Wake: w.source.Flush}
		w.homes.all = append(w.homes.all, &home{Client: client})
		err = cmp.Or(err, client.Start())
	}
	return err
}

// askReaders leaves out the idle accounts, so that they add nothing to a round's
// cost. With no living agent and no effect since its last answer, whatever an
// account's transcripts gain can explain nothing that waits.
func (w *Watch) askReaders() {
	w.leaveContainers()
	for _, h := range w.homes.all {
		h.active = h.active || w.homes.allActive
		quiet := !h.active && !h.Changed() && w.Engine.Agents(h.Spec.User.UID) == 0
		idle := quiet && !w.Tree && h.container == nil
		if !idle && !h.Owes() {
			w.Complain(h.Ask())
			h.active = !h.Owes() // it could not be asked
		}
	}
	w.homes.allActive = false
}

func (w *Watch) takeReplies() {
	for _, h := range w.homes.all {
		w.Complain(h.Take())
	}
}

func (w *Watch) catchUp() {
	for _, h := range w.homes.all {
		w.Complain(h.CatchUp())
	}
}

// finishReaders takes the last of the transcripts.
func (w *Watch) finishReaders() {
	for _, h := range w.homes.all {
		w.finishReader(h)
	}
	w.homes = homes{}
}

func (w *Watch) finishReader(h *home) {
	w.Complain(h.Finish())
	if h.container != nil {
		h.container.root.Close()
	}
}

// maxMoved is how many of the launches that moved a folder a reader is told of again when it restarts.
const maxMoved = 16

// agentStarted has an agent's own reader look at what its start names.
func (w *Watch) agentStarted(agent tail.Launch, process sensor.ProcessID) {
	exec := w.taking
	if exec == nil || exec.Process != process { // it comes from the ledger
		exec = new(sensor.Effect)
	}
	env := places.Environ(process)
	w.Records.Mask.Environment(env)
	if env == nil {
		env = exec.Env // it has gone already, and these move its folders
	}
	if !agent.Nested {
		agent.Env = env
	}
	h := w.homes.of(agent.UID)
	if exec.View != nil && exec.View.Contained {
		h = cmp.Or(w.containerHome(agent, exec), h)
	}
	if h == nil {
		return
	}
	h.Launched(agent)
	if exec.View != nil && !agent.Nested {
		h.Spec.Options.Launches = recent.Append(slices.Clone(h.Spec.Options.Launches), agent, maxMoved)
	}
}
