package live

import (
	"fmt"
	"slices"

	"tracekit/internal/launch"
	"tracekit/internal/tail"
	"tracekit/pipeline/places"
	"tracekit/pipeline/reader"
	"tracekit/sensor"
	"tracekit/transcript"
)

// maxContainers bounds the readers that work inside containers.
const maxContainers = 64

// A container is the tree of files that some agents have to themselves. Its
// reader works inside it, so that every name means what it means to them.
type container struct {
	root   *places.Root
	agents []sensor.ProcessID
}

// containerHome returns the home of an agent in a container, or nil. It starts a
// reader for one that a person launched.
func (w *Watch) containerHome(agent tail.Launch, exec *sensor.Effect) *home {
	for _, h := range w.homes.all {
		if c := h.container; c != nil && h.Spec.User.UID == exec.UID && c.root.Holds(exec.Process) {
			c.agents = append(c.agents, exec.Process)
			return h
		}
	}
	if agent.Nested {
		return nil
	}
	h, err := w.enter(exec)
	if err != nil {
		w.Complain(fmt.Errorf("reading the transcripts of %s in its container: %w", agent.Agent, err))
	}
	return h
}

func (w *Watch) enter(exec *sensor.Effect) (*home, error) {
	if len(w.homes.all)-len(w.Config.Users) >= maxContainers {
		return nil, fmt.Errorf("more than %d containers have agents", maxContainers)
	}
	root, err := places.OpenRoot(exec.Process)
	if err != nil {
		return nil, err
	}
	c := &container{root: root, agents: []sensor.ProcessID{exec.Process}}
	account := exec.UID
	if w.homes.of(account) == nil { // one of the ids that a user has for containers
		account = root.Owner
	}
	user := launch.User{UID: exec.UID, GID: root.GID, Home: exec.View.Home}
	spec := reader.Spec{User: user, Options: w.Reading(), Inside: true}
	spec.Options.Since = exec.Time.Add(-tail.StampLag)
	emit := func(e *transcript.Entry) {
		// A container's files may go with it.
		if e.Type != transcript.Removed || slices.ContainsFunc(c.agents, places.Lives) {
			e.UID = account
			w.entry(e)
		}
	}
	client := &reader.Client{Spec: spec, Dial: reader.StartInside(root.Folder), Emit: emit, Wake: w.source.Flush}
	h := &home{Client: client, container: c}
	w.homes.all = append(w.homes.all, h)
	return h, h.Start()
}

// leaveContainers takes the last of the transcripts from those whose agents have all ended.
func (w *Watch) leaveContainers() {
	w.homes.all = slices.DeleteFunc(w.homes.all, func(h *home) bool {
		c := h.container
		if c == nil {
			return false
		}
		c.agents = slices.DeleteFunc(c.agents, func(id sensor.ProcessID) bool { return !w.Engine.Lives(id) })
		if len(c.agents) > 0 {
			return false
		}
		w.finishReader(h)
		return true
	})
}
