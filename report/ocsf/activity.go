package ocsf

import (
	"cmp"
	"net/netip"
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/sensor"
)

// Effect writes the event of an effect. A source's start and stop have none.
func (w *Writer) Effect(e *sensor.Effect) error {
	if e.Kind == sensor.Loss {
		return w.loss(e)
	}
	c, a := classify(e)
	if c.uid == 0 {
		return nil
	}
	event := w.newEvent(c, a, e.Time)
	event.objects, event.Count, event.effect = w.objectsOf(e), e.Count, e
	const forked, execed = 2, 3
	switch e.Kind {
	case sensor.Fork:
		event.LaunchTypeID = forked
	case sensor.Exec:
		event.LaunchTypeID = execed
	case sensor.Exit:
		event.ExitCode = &e.Status
	case sensor.Rename:
		event.FileResult = newFile(e.To, 0)
	}
	w.track(e, event.Process)
	return w.write(event)
}

// classify returns the zero class for an effect that is no activity.
func classify(e *sensor.Effect) (class, activity) {
	switch e.Kind {
	case sensor.Fork, sensor.Exec:
		return processActivity, activity{1, "Launch"}
	case sensor.Exit:
		return processActivity, activity{2, "Terminate"}
	case sensor.Control:
		return processActivity, activity{3, "Open"}
	case sensor.Running:
		return processActivity, activity{other, "Already Running"}
	case sensor.Mkdir, sensor.Link:
		return fileActivity, activity{1, "Create"}
	case sensor.Read:
		return fileActivity, activity{2, "Read"}
	case sensor.Write:
		if e.Flags&sensor.New != 0 {
			return fileActivity, activity{1, "Create"}
		}
		return fileActivity, activity{3, "Update"}
	case sensor.Unlink:
		return fileActivity, activity{4, "Delete"}
	case sensor.Rename:
		return fileActivity, activity{5, "Rename"}
	case sensor.Chmod:
		return fileActivity, activity{7, "Set Security"}
	case sensor.Listen:
		return networkActivity, activity{7, "Listen"}
	case sensor.Connect:
		if e.Flags&sensor.Failed != 0 {
			return networkActivity, activity{4, "Fail"}
		}
		return networkActivity, activity{1, "Open"}
	}
	return class{}, activity{}
}

// objectsOf returns who acted, and on what.
func (w *Writer) objectsOf(e *sensor.Effect) objects {
	self := w.process(e.Process)
	if e.Parent != (sensor.ProcessID{}) {
		self.ParentProcess = w.process(e.Parent)
	}
	o := objects{Actor: &actor{Process: self, User: newUser(e.UID)}}
	switch e.Kind {
	case sensor.Fork:
		child := *cmp.Or(self.ParentProcess, self)
		child.PID, child.UID, child.ParentProcess = self.PID, self.UID, self.ParentProcess
		o.Process, o.Actor.Process = &child, self.ParentProcess
	case sensor.Exec, sensor.Running:
		o.Process, o.Actor.Process = newProgram(e), self.ParentProcess
		o.Process.ParentProcess = self.ParentProcess
	case sensor.Exit:
		o.Process = self
	case sensor.Control:
		o.Process = w.process(e.Target)
	case sensor.Connect:
		o.DstEndpoint, o.ConnectionInfo = newEndpoint(e.Addr), &connection{outbound, e.Proto}
	case sensor.Listen:
		o.SrcEndpoint, o.ConnectionInfo = newEndpoint(e.Addr), &connection{inbound, e.Proto}
	case sensor.Link:
		o.File = newFile(e.To, fileType(e))
	case sensor.Write, sensor.Read, sensor.Rename, sensor.Unlink, sensor.Mkdir, sensor.Chmod:
		o.File = newFile(e.Path, fileType(e))
	}
	return o
}

// track keeps the program that each process runs, to name it in later events.
func (w *Writer) track(e *sensor.Effect, p *process) {
	switch e.Kind {
	case sensor.Fork, sensor.Exec, sensor.Running:
		w.programs.Put(e.Process, process{Name: p.Name, File: p.File}, maxRemembered)
	case sensor.Exit:
		w.programs.Remove(e.Process)
	}
}

func (w *Writer) process(id sensor.ProcessID) *process {
	p, _ := w.programs.Get(id)
	p.PID, p.UID = id.PID, id.String()
	return &p
}

func newProgram(e *sensor.Effect) *process {
	words := make([]string, len(e.Argv))
	for i, arg := range e.Argv {
		quoted, err := syntax.Quote(arg, syntax.LangBash)
		if err != nil { // a NUL, which only a forged log has
			quoted = strconv.Quote(arg)
		}
		words[i] = quoted
	}
	exe := newFile(e.Path, 0)
	return &process{
		PID: e.Process.PID, UID: e.Process.String(), Name: exe.Name, File: exe,
		CmdLine: strings.Join(words, " "), WorkingDirectory: e.Cwd,
	}
}

func newUser(uid uint32) *named { return &named{strconv.FormatUint(uint64(uid), 10)} }

func fileType(e *sensor.Effect) int {
	switch {
	case e.Kind == sensor.Mkdir || e.Flags&sensor.Dir != 0:
		return folder
	case e.Flags&sensor.Symbolic != 0:
		return symbolicLink
	}
	return 0
}

func newFile(name string, typeID int) *file {
	return &file{Name: path.Base(cmp.Or(name, "unknown")), Path: name, TypeID: typeID}
}

func newEndpoint(addr string) *endpoint {
	if address, err := netip.ParseAddrPort(addr); err == nil {
		return &endpoint{IP: address.Addr().String(), Port: address.Port()}
	}
	return &endpoint{Name: cmp.Or(addr, "unknown")}
}
