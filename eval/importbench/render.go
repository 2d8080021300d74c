package main

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"tracekit/sensor"
)

// A format writes effects as its sensor would have logged them: processes,
// files and IPv4 connections.
type format struct {
	name string
	open func(*bytes.Buffer) func(*sensor.Effect)
}

var formats = []format{
	{"tetragon", func(out *bytes.Buffer) func(*sensor.Effect) {
		return (&tetragonLog{out, map[sensor.ProcessID]*program{}}).write
	}},
	{"auditd", func(out *bytes.Buffer) func(*sensor.Effect) {
		return (&auditLog{out: out, execs: map[sensor.ProcessID]*sensor.Effect{}}).write
	}},
	falcoFormat("falco", inBase64),
	{"tracekit", func(out *bytes.Buffer) func(*sensor.Effect) {
		return func(e *sensor.Effect) { out.Write(append(e.AppendJSON(out.AvailableBuffer()), '\n')) }
	}},
}

func openFlags(e *sensor.Effect) int {
	flags := 0o1
	if e.Flags&sensor.Created != 0 {
		flags |= 0o100
	}
	if e.Flags&sensor.Truncated != 0 {
		flags |= 0o1000
	}
	if e.Flags&sensor.Deleted != 0 {
		flags |= 0o20200000 // O_TMPFILE
	}
	return flags
}

func ipv4(e *sensor.Effect) (netip.AddrPort, bool) {
	addr, err := netip.ParseAddrPort(e.Addr)
	return addr, e.Kind == sensor.Connect && err == nil && addr.Addr().Is4()
}

type tetragonLog struct {
	out      *bytes.Buffer
	programs map[sensor.ProcessID]*program
}

type program struct {
	ExecID       string    `json:"exec_id"`
	PID          uint32    `json:"pid"`
	UID          uint32    `json:"uid"`
	Cwd          string    `json:"cwd"`
	Binary       string    `json:"binary"`
	Arguments    string    `json:"arguments,omitempty"`
	Flags        string    `json:"flags"`
	StartTime    time.Time `json:"start_time"`
	AUID         uint32    `json:"auid"`
	ParentExecID string    `json:"parent_exec_id"`
	TID          uint32    `json:"tid"`
	InInitTree   bool      `json:"in_init_tree"`

	parent *program
	execed bool
	text   []byte
}

// begin makes the record of a fork or an exec, from that of the program before.
func (l *tetragonLog) begin(e *sensor.Effect, before *program) *program {
	p := *cmp.Or(before, new(program))
	p.ParentExecID, p.parent, p.Flags, p.execed = p.ExecID, before, "execve", e.Kind == sensor.Exec
	ktime := e.Time.UnixNano()%1e14 + int64(l.out.Len()+int(e.Kind))
	p.ExecID = base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "host:%d:%d", ktime, e.Process.PID))
	p.PID, p.TID, p.UID, p.AUID, p.StartTime = e.Process.PID, e.Process.PID, e.UID, 1<<32-1, e.Time
	if e.Kind == sensor.Exec && before != nil && !before.execed {
		p.ParentExecID, p.parent, p.Flags = before.ParentExecID, before.parent, "execve clone"
	}
	if len(e.Argv) > 0 {
		var words []string
		for _, arg := range e.Argv[1:] {
			if strings.Contains(arg, " ") {
				arg = `"` + arg + `"`
			}
			words = append(words, arg)
		}
		p.Cwd, p.Binary, p.Arguments = e.Cwd, cmp.Or(e.Script, nameGiven(e)), strings.Join(words, " ")
	}
	p.text, _ = json.Marshal(&p)
	l.programs[e.Process] = &p
	return &p
}

// nameGiven guesses the name given to execve, which for a system's program may be a link such as awk.
func nameGiven(e *sensor.Effect) string {
	if path.IsAbs(e.Argv[0]) {
		return e.Argv[0]
	}
	if path.Dir(e.Path) == "/usr/bin" {
		return path.Join("/usr/bin", path.Base(e.Argv[0]))
	}
	return e.Path
}

func (l *tetragonLog) write(e *sensor.Effect) {
	p, name, rest := l.programs[e.Process], "process_kprobe", ""
	hook := func(function, args string, values ...any) string {
		return `,"function_name":"security_` + function + `","args":[` + fmt.Sprintf(args, values...) +
			`],"action":"KPROBE_ACTION_POST","policy_name":"effects","return_action":"KPROBE_ACTION_POST"`
	}
	const entry = `{"path_arg":{"path":%q,"permission":"drwxr-xr-x"}},{"string_arg":%q}`
	switch addr, connects := ipv4(e); {
	case e.Kind == sensor.Fork, e.Kind == sensor.Running:
		l.begin(e, l.programs[e.Parent])
		return
	case e.Kind == sensor.Exec:
		p, name = l.begin(e, p), "process_exec"
	case e.Kind == sensor.Exit && e.Flags&sensor.Signaled != 0:
		name, rest = "process_exit", fmt.Sprintf(`,"signal":%q`, unix.SignalName(unix.Signal(e.Status-128)))
	case e.Kind == sensor.Exit:
		name, rest = "process_exit", fmt.Sprintf(`,"status":%d`, e.Status)
	case e.Kind == sensor.Write:
		rest = hook("file_open", `{"file_arg":{"path":%q,"permission":"-rw-r--r--"}},{"uint_arg":%d}`, e.Path, openFlags(e))
	case e.Kind == sensor.Mkdir:
		rest = hook("path_mkdir", entry, path.Dir(e.Path), path.Base(e.Path))
	case e.Kind == sensor.Chmod:
		rest = hook("path_chmod", `{"path_arg":{"path":%q}}`, e.Path)
	case e.Flags&sensor.Symbolic != 0:
		rest = hook("path_symlink", entry+`,{"string_arg":%q}`, path.Dir(e.To), path.Base(e.To), e.Path)
	case e.Flags&sensor.Dir != 0:
		rest = hook("path_rmdir", entry, path.Dir(e.Path), path.Base(e.Path))
	case e.Kind == sensor.Unlink:
		rest = hook("path_unlink", entry, path.Dir(e.Path), path.Base(e.Path))
	case e.Kind == sensor.Rename:
		rest = hook("path_rename", entry+","+entry, path.Dir(e.Path), path.Base(e.Path), path.Dir(e.To), path.Base(e.To))
	case connects:
		rest = hook("socket_connect", `{"sockaddr_arg":{"family":"AF_INET","addr":%q,"port":%d}}`, addr.Addr(), addr.Port())
	default:
		return
	}
	if p == nil {
		return
	}
	if p.parent != nil {
		rest = `,"parent":` + string(p.parent.text) + rest
	}
	fmt.Fprintf(l.out, `{%q:{"process":%s%s},"node_name":"host","time":%q}`+"\n",
		name, p.text, rest, e.Time.Format(time.RFC3339Nano))
}

type auditLog struct {
	out    *bytes.Buffer
	execs  map[sensor.ProcessID]*sensor.Effect
	serial int
}

// auditString encodes a string as the kernel does.
func auditString(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r == '"' || r > '~' }) {
		return fmt.Sprintf("%X", s)
	}
	return `"` + s + `"`
}

func pathRecord(name, role string) string {
	return fmt.Sprintf("PATH item=0 name=%s mode=0100644 ouid=2001 ogid=2001 rdev=00:00 nametype=%s "+
		"cap_fp=0 cap_fi=0 cap_fe=0 cap_fver=0 cap_frootid=0\x1dOUID=\"agent\" OGID=\"agent\"", auditString(name), role)
}

func folderRecord(name, role string) string {
	return strings.Replace(pathRecord(name, role), " mode=0100644", " mode=040755", 1)
}

func (l *auditLog) write(e *sensor.Effect) {
	parent := pathRecord(path.Dir(e.Path)+"/", "PARENT")
	switch addr, connects := ipv4(e); {
	case e.Kind == sensor.Running:
		l.execs[e.Process] = e
	case e.Kind == sensor.Fork:
		l.execs[e.Process] = l.execs[e.Parent]
		if l.execs[e.Parent] != nil {
			l.event(&sensor.Effect{Time: e.Time, UID: e.UID, Process: e.Parent, Parent: e.Lineage[0]}, 58, int(e.Process.PID), 0)
		}
	case e.Kind == sensor.Exec:
		l.execs[e.Process] = e
		execve := fmt.Sprint("EXECVE argc=", len(e.Argv))
		for i, arg := range e.Argv {
			execve += fmt.Sprintf(" a%d=%s", i, auditString(arg))
		}
		l.event(e, 59, 0, 0, execve, pathRecord(cmp.Or(e.Script, e.Path), "NORMAL"), pathRecord(e.Argv[0], "NORMAL"))
	case e.Kind == sensor.Exit && e.Flags&sensor.Signaled == 0:
		l.event(e, 231, 0, e.Status)
	case e.Kind == sensor.Write:
		l.event(e, 2, 3, openFlags(e), parent, pathRecord(e.Path, "CREATE"))
	case e.Kind == sensor.Mkdir:
		l.event(e, 83, 0, 0, parent, folderRecord(e.Path, "CREATE"))
	case e.Kind == sensor.Chmod:
		l.event(e, 90, 0, 0, pathRecord(e.Path, "NORMAL"))
	case e.Flags&sensor.Symbolic != 0:
		l.event(e, 88, 0, 0, pathRecord(e.Path, "UNKNOWN"), pathRecord(e.To, "CREATE"))
	case e.Flags&sensor.Dir != 0:
		l.event(e, 84, 0, 0, parent, folderRecord(e.Path, "DELETE"))
	case e.Kind == sensor.Unlink:
		l.event(e, 87, 0, 0, parent, pathRecord(e.Path, "DELETE"))
	case e.Kind == sensor.Rename:
		l.event(e, 82, 0, 0, parent, parent, pathRecord(e.Path, "DELETE"), pathRecord(e.To, "CREATE"))
	case connects:
		l.event(e, 42, 0, 0, fmt.Sprintf("SOCKADDR saddr=0200%04X%X0000000000000000", addr.Port(), addr.Addr().AsSlice()))
	}
}

// event writes one syscall, whose first two registers hold argument.
func (l *auditLog) event(e *sensor.Effect, syscall, result, argument int, records ...string) {
	exec := cmp.Or(l.execs[e.Process], new(sensor.Effect))
	title := strings.Join(exec.Argv, "\x00")
	l.serial++
	head := fmt.Sprintf("SYSCALL arch=c000003e syscall=%d success=yes exit=%d a0=%x a1=%[3]x a2=7ffee04511f0 a3=8 "+
		"items=%d ppid=%d pid=%d "+
		"auid=4294967295 uid=%d gid=%[7]d euid=%[7]d suid=%[7]d fsuid=%[7]d egid=%[7]d sgid=%[7]d fsgid=%[7]d "+
		"tty=(none) ses=4294967295 "+
		"comm=%s exe=%s subj=unconfined key=\"effects\"\x1d"+
		"ARCH=x86_64 AUID=\"unset\" UID=\"agent\" GID=\"agent\" EUID=\"agent\" SUID=\"agent\"",
		syscall, result, argument, len(records), e.Parent.PID, e.Process.PID, e.UID,
		auditString(path.Base(exec.Path)), auditString(exec.Path))
	tail := []string{
		"CWD cwd=" + auditString(exec.Cwd), "PROCTITLE proctitle=" + auditString(title[:min(len(title), 128)]),
	}
	for _, record := range slices.Concat([]string{head}, records, tail) {
		kind, body, _ := strings.Cut(record, " ")
		fmt.Fprintf(l.out, "type=%s msg=audit(%d.%03d:%d): %s\n",
			kind, e.Time.Unix(), e.Time.Nanosecond()/1e6, l.serial, body)
	}
}
