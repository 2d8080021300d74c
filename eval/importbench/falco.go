package main

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"tracekit/sensor"
)

// A falcoLog is what Falco prints under tracekit's rules.
type falcoLog struct {
	out       *bytes.Buffer
	arguments falcoArguments
	processes map[sensor.ProcessID]falcoProcess
}

// falcoArguments is how a log shows where arguments end.
type falcoArguments int

const (
	inBase64 falcoArguments = iota
	dotted                  // without buffer_format_base64
	joined                  // not at all, as under other people's rules
)

func falcoFormat(name string, arguments falcoArguments) format {
	return format{name, func(out *bytes.Buffer) func(*sensor.Effect) {
		return (&falcoLog{out, arguments, map[sensor.ProcessID]falcoProcess{}}).write
	}}
}

// printable replaces control characters, and bytes that are not UTF-8, as Falco 0.44 does.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return utf8.RuneError
	}
	return r
}

type falcoProcess struct {
	exe   string
	since time.Time
}

// fields are pairs of a name and a value.
type fields []any

func (l *falcoLog) write(e *sensor.Effect) {
	p := l.processes[e.Process]
	switch e.Kind {
	case sensor.Fork:
		p = falcoProcess{l.processes[e.Parent].exe, e.Time}
	case sensor.Exec, sensor.Running:
		p = falcoProcess{e.Path, e.Time}
	}
	l.processes[e.Process] = p
	call, own := l.call(e)
	if call == "" {
		return
	}
	all := append(fields{
		"evt.type", call, "evt.rawres", 0, "user.uid", e.UID, "proc.pid", e.Process.PID, "proc.ppid", e.Parent.PID,
		"proc.pid.ts", p.since.UnixNano(), "proc.exepath", p.exe, "thread.ismain", true,
	}, own...)
	fmt.Fprintf(l.out, `{"hostname":"host","priority":"Informational","rule":"tracekit %s","source":"syscall","time":%q`,
		e.Kind, e.Time.Format(time.RFC3339Nano))
	separator := `,"output_fields":{`
	for i := 0; i < len(all); i += 2 {
		if text, ok := all[i+1].(string); ok {
			all[i+1] = strings.Map(printable, text)
		}
		value, _ := json.Marshal(all[i+1])
		fmt.Fprintf(l.out, "%s%q:%s", separator, all[i], value)
		separator = ","
	}
	l.out.WriteString("}}\n")
}

func (l *falcoLog) call(e *sensor.Effect) (string, fields) {
	one := fields{"fs.path.name", e.Path}
	switch e.Kind {
	case sensor.Fork:
		return "clone", nil
	case sensor.Exec:
		return "execve", l.exec(e)
	case sensor.Exit:
		if e.Flags&sensor.Signaled != 0 {
			return "procexit", fields{"evt.arg.status", fmt.Sprint(e.Status - 128)}
		}
		return "procexit", fields{"evt.arg.status", fmt.Sprint(e.Status << 8)}
	case sensor.Write:
		flags := "O_WRONLY"
		for flag, name := range map[sensor.Flags]string{sensor.Created: "|O_CREAT", sensor.Truncated: "|O_TRUNC"} {
			if e.Flags&flag != 0 {
				flags += name
			}
		}
		if e.Flags&sensor.Deleted != 0 {
			return "openat", fields{"fd.name", path.Dir(e.Path), "evt.arg.flags", "O_DIRECTORY|O_RDWR|O_TMPFILE"}
		}
		return "openat", fields{"fd.name", e.Path, "evt.arg.flags", flags}
	case sensor.Unlink:
		if e.Flags&sensor.Dir != 0 {
			return "rmdir", one
		}
		return "unlink", one
	case sensor.Mkdir:
		return "mkdir", one
	case sensor.Chmod:
		return "chmod", one
	case sensor.Rename:
		return "rename", fields{"fs.path.source", e.Path, "fs.path.target", e.To}
	case sensor.Link:
		two := fields{"fs.path.source", e.To, "fs.path.target", e.Path}
		if e.Flags&sensor.Symbolic != 0 {
			return "symlink", two
		}
		return "link", two
	case sensor.Connect, sensor.Listen:
		if e.Proto == "unix" {
			return e.Kind.String(), fields{"fd.type", "unix", "fd.name", "0->0 " + e.Addr}
		}
		name := strings.NewReplacer("[", "", "]", "").Replace(e.Addr)
		return e.Kind.String(), fields{"fd.l4proto", e.Proto, "fd.name", name}
	}
	return "", nil
}

func (l *falcoLog) exec(e *sensor.Effect) fields {
	const driverLimit, commLimit = 4096, 15
	all := []byte(strings.Join(e.Argv, "\x00"))
	all = all[:min(len(all), driverLimit-1)]
	exe, args, _ := bytes.Cut(all, []byte{0})
	name := path.Base(cmp.Or(e.Script, string(exe)))
	f := fields{
		"proc.exe", string(exe), "proc.exeline", strings.ReplaceAll(string(all), "\x00", " "),
		"proc.cmdnargs", bytes.Count(all, []byte{0}), "proc.name", name[:min(len(name), commLimit)], "proc.cwd", e.Cwd + "/",
	}
	if l.arguments == joined || len(e.Argv) < 2 {
		return f
	}
	args = append(bytes.Clone(args), 0)
	if l.arguments == inBase64 {
		return append(f, "evt.arg.args", base64.StdEncoding.EncodeToString(args))
	}
	for i, c := range args {
		if c < ' ' || c > '~' {
			args[i] = '.'
		}
	}
	return append(f, "evt.arg.args", string(args))
}
