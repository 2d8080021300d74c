package falco

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/valyala/fastjson"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// maxArguments is where Falco's driver cuts a command line without saying so.
const maxArguments = 4096

// argv splits the command line, whose arguments Falco joins with bare spaces.
// A shell's script is taken to be the last argument.
func (f fields) argv() ([]string, sensor.Fidelity) {
	line, first := f.text("proc.exeline"), f.text("proc.exe")
	whole := line != ""
	if !whole {
		line, first = f.text("proc.cmdline"), f.text("proc.name")
	}
	if line == "" {
		return nil, sensor.Cut
	}
	if first == "" || !strings.HasPrefix(line, first+" ") && line != first {
		first, _, _ = strings.Cut(line, " ")
	}
	argv := []string{first}
	rest := strings.TrimPrefix(line[len(first):], " ")
	for more := rest != ""; more; {
		if stream.ScriptIsNext(argv) && !strings.HasPrefix(rest, "-") {
			argv = append(argv, rest)
			break
		}
		var arg string
		arg, rest, more = strings.Cut(rest, " ")
		argv = append(argv, arg)
	}
	const slack = 2 // for the terminators
	switch count, counted := stream.Number(f.Value, "proc.cmdnargs"); {
	case strings.HasSuffix(line, "[...]"): // falcosidekick's mark
		argv[len(argv)-1] = strings.TrimSuffix(argv[len(argv)-1], "[...]")
		return argv, sensor.Cut
	case len(line) >= maxArguments-slack, stream.ScriptIsNext(argv):
		return argv, sensor.Cut
	case whole && counted && int(count) == len(argv)-1 && !strings.ContainsRune(line, utf8.RuneError):
		return argv, sensor.Exact
	}
	return argv, sensor.Joined
}

func (f fields) isMainThread() bool {
	if main := f.Get("thread.ismain"); main != nil {
		return main.Type() == fastjson.TypeTrue || f.text("thread.ismain") == "true"
	}
	return f.number("thread.tid") == f.number("proc.pid")
}

func (f fields) exit() sensor.Effect {
	status, known := stream.Number(f.Value, "evt.rawarg.status")
	switch signal := int(status & 0x7f); {
	case !known || !f.isMainThread():
		return sensor.Effect{}
	case signal != 0:
		return sensor.Effect{Kind: sensor.Exit, Flags: sensor.Signaled, Status: 128 + signal}
	}
	return sensor.Effect{Kind: sensor.Exit, Status: int(status >> 8 & 0xff)}
}

// socket takes the server's side, since the remote and local fields can be swapped.
func (f fields) socket(kind sensor.Kind) sensor.Effect {
	e := sensor.Effect{Kind: kind, Addr: stream.HostPort(f.text("fd.sip"), uint16(f.number("fd.sport")))}
	if proto := f.text("fd.l4proto"); proto == "tcp" || proto == "udp" {
		e.Proto = proto
	}
	if f.failed() {
		e.Flags = sensor.Failed
	}
	// A name is client->server, and for a Unix socket client->server path.
	name := f.text("fd.name")
	_, socketPath, isUnix := strings.Cut(name, " ")
	switch colon := strings.LastIndexByte(name, ':'); {
	case e.Addr != "":
	case isUnix || f.text("fd.type") == "unix":
		e.Addr, e.Proto = cmp.Or(socketPath, name), "unix"
	case colon >= 0:
		host := name[strings.LastIndexByte(name[:colon], '>')+1 : colon]
		if port, err := strconv.ParseUint(name[colon+1:], 10, 16); err == nil {
			e.Addr = stream.HostPort(host, uint16(port))
		}
	}
	if e.Addr == "" {
		e.Flags |= sensor.Unresolved
	}
	return e
}

// success returns the effect of a call that did not fail, if it has one.
func (f fields) success(e *event) sensor.Effect {
	const name = "fs.path.name"
	switch flags := f.text("evt.arg.flags"); e.call {
	case "execve", "execveat":
		return f.exec(e)
	case "listen":
		return f.socket(sensor.Listen)
	case "open", "openat", "openat2", "creat":
		return f.open(e, flags)
	case "unlink", "unlinkat", "rmdir":
		effect := file(sensor.Unlink, e.pid, f.text(name))
		if e.call == "rmdir" || strings.Contains(flags, "AT_REMOVEDIR") {
			effect.Flags |= sensor.Dir
		}
		return effect
	case "mkdir", "mkdirat":
		return file(sensor.Mkdir, e.pid, f.text(name))
	case "chmod", "fchmod", "fchmodat":
		return file(sensor.Chmod, e.pid, f.text(name, "fd.name"))
	case "rename", "renameat", "renameat2":
		return pair(sensor.Rename, e.pid, f.text("fs.path.source"), f.text("fs.path.target"))
	case "link", "linkat": // Falco calls the new name of a link its source
		return pair(sensor.Link, e.pid, f.text("fs.path.target"), f.text("fs.path.source"))
	case "symlink", "symlinkat":
		effect := file(sensor.Link, e.pid, f.text("fs.path.source"))
		effect.Path, effect.To = f.text("fs.path.targetraw", "fs.path.target"), effect.Path
		effect.Flags |= sensor.Symbolic
		return effect
	}
	return sensor.Effect{}
}

func (f fields) exec(e *event) sensor.Effect {
	v := &e.sighting
	effect := sensor.Effect{Kind: sensor.Exec, Argv: v.Argv, Fidelity: v.Fidelity}
	if cwd := f.text("proc.cwd"); path.IsAbs(cwd) {
		effect.Cwd = path.Clean(cwd)
	}
	effect.Path, effect.Flags = stream.Absolute(e.pid, "", v.Program)
	// The kernel names a process after its #! script, in 15 bytes.
	name := f.text("proc.name")
	for i, arg := range v.Argv[:min(len(v.Argv), 3)] {
		if base := path.Base(arg); base[:min(len(base), 15)] == name {
			if i > 0 {
				effect.Script = arg
			}
			break
		}
	}
	return effect
}

func (f fields) open(e *event, flags string) sensor.Effect {
	effect := file(sensor.Write, e.pid, f.text("fd.name", "fs.path.name"))
	if e.call == "creat" || strings.Contains(flags, "O_CREAT") {
		effect.Flags |= sensor.Created
	}
	if e.call == "creat" || strings.Contains(flags, "O_TRUNC") {
		effect.Flags |= sensor.Truncated
	}
	writes := effect.Flags&(sensor.Created|sensor.Truncated) != 0 || f.GetBool("evt.is_open_write") ||
		strings.Contains(flags, "O_WRONLY") || strings.Contains(flags, "O_RDWR")
	if !writes || stream.IsSink(effect.Path) {
		return sensor.Effect{}
	}
	return effect
}

// file takes a name that Falco has already joined to its directory, if it knew it.
func file(kind sensor.Kind, pid uint32, name string) sensor.Effect {
	name, flags := stream.Absolute(pid, "", name)
	return sensor.Effect{Kind: kind, Path: name, Flags: flags | sensor.ByName}
}

func pair(kind sensor.Kind, pid uint32, from, to string) sensor.Effect {
	e, other := file(kind, pid, from), file(kind, pid, to)
	e.To, e.Flags = other.Path, e.Flags|other.Flags
	return e
}
