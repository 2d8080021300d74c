package falco

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

func (f fields) isMainThread() bool {
	if main := f.Get("thread.ismain"); main != nil {
		return main.Type() == fastjson.TypeTrue || f.text("thread.ismain") == "true"
	}
	return f.number("thread.tid") == f.number("proc.pid")
}

func (f fields) exit() sensor.Effect {
	status, known := stream.Number(f.Value, "evt.arg.status")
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
	// A name is client->server, and for a Unix socket client->server path.
	name := f.text("fd.name")
	_, socketPath, isUnix := strings.Cut(name, " ")
	if f.failed() {
		e.Flags = sensor.Failed
	}
	if given := f.text("evt.arg.addr"); given != "" && f.failed() { // the descriptor keeps what it had before
		e.Addr, name, socketPath = "", given, given
	}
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
	// An abstract name lacks its mark, and may end in bytes of an earlier name.
	if e.Addr == "" || e.Proto == "unix" && !path.IsAbs(e.Addr) {
		e.Flags |= sensor.Unresolved
	}
	return e
}

// success returns the effect of a call that did not fail, if it has one.
func (f fields) success(e *event) sensor.Effect {
	const (
		joined, raw       = "fs.path.name", "fs.path.nameraw"
		source, rawSource = "fs.path.source", "fs.path.sourceraw"
		target, rawTarget = "fs.path.target", "fs.path.targetraw"
		oldPath, newPath  = "evt.arg.oldpath", "evt.arg.newpath"
	)
	switch flags := f.text("evt.arg.flags"); e.call {
	case "execve", "execveat":
		return f.exec(e)
	case "listen":
		return f.socket(sensor.Listen)
	case "open", "openat", "openat2", "open_by_handle_at":
		return f.open(flags)
	case "creat":
		return f.open("O_WRONLY|O_CREAT|O_TRUNC")
	case "mknod", "mknodat":
		effect := f.name("evt.rawarg.path", "evt.arg.path").effect(sensor.Write)
		effect.Flags |= sensor.Created
		return effect
	case "unlink", "unlinkat", "rmdir":
		effect := f.name(raw, joined).effect(sensor.Unlink)
		if e.call == "rmdir" || strings.Contains(flags, "AT_REMOVEDIR") {
			effect.Flags |= sensor.Dir
		}
		return effect
	case "mkdir", "mkdirat":
		return f.name(raw, joined).effect(sensor.Mkdir)
	case "chmod", "fchmod", "fchmodat":
		return f.name(raw, joined, "fd.name").effect(sensor.Chmod)
	case "rename", "renameat2":
		effect := pair(sensor.Rename, f.name(rawSource, source), f.name(rawTarget, target))
		if strings.Contains(flags, "RENAME_EXCHANGE") {
			effect.Flags |= sensor.Exchanged
		}
		return effect
	case "renameat":
		return pair(sensor.Rename, f.relativeName(rawSource, source, oldPath), f.relativeName(rawTarget, target, newPath))
	case "link": // Falco calls the new name of a link its source
		return pair(sensor.Link, f.name(rawTarget, target), f.name(rawSource, source))
	case "linkat":
		return pair(sensor.Link, f.relativeName(rawTarget, target, oldPath), f.relativeName(rawSource, source, newPath))
	case "symlink", "symlinkat":
		return pair(sensor.Link, name{f.text(rawTarget, target), sensor.Symbolic}, f.name(rawSource, source))
	case "truncate": // Falco does not decode these two
		return stream.Unreadable(sensor.KindsOf(sensor.Write), "truncate, whose path Falco does not give")
	case "fchmodat2":
		return stream.Unreadable(sensor.KindsOf(sensor.Chmod), "fchmodat2, whose path Falco does not give")
	case "io_uring_setup":
		return stream.Uring()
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

func (f fields) open(flags string) sensor.Effect {
	effect := f.name("fs.path.nameraw", "fd.name", "fs.path.name").effect(sensor.Write)
	if strings.Contains(flags, "O_CREAT") {
		effect.Flags |= sensor.Created
	}
	if strings.Contains(flags, "O_TRUNC") {
		effect.Flags |= sensor.Truncated
	}
	writable := f.GetBool("evt.is_open_write") || strings.Contains(flags, "O_WRONLY") || strings.Contains(flags, "O_RDWR")
	// The driver also sets O_TMPFILE for O_DIRECTORY, but no directory is writable.
	if writable && strings.Contains(flags, "O_TMPFILE") {
		effect.Flags |= sensor.Deleted
	}
	changes := writable || effect.Flags&(sensor.Created|sensor.Truncated) != 0
	if !changes || stream.IsSink(effect.Path) {
		return sensor.Effect{}
	}
	return effect
}
