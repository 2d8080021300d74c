package tetragon

import (
	"path"
	"strings"

	"github.com/valyala/fastjson"
	"golang.org/x/sys/unix"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// hook returns the effect of a kprobe, LSM or tracepoint event, if it has one.
// The policy chooses the arguments, so they are found by type and order.
func hook(body *fastjson.Value, p *program) sensor.Effect {
	name, args := hookName(body), body.GetArray("args")
	result, _ := stream.Number(body, "return", "int_arg")
	action := stream.Text(body, "action")
	refused := strings.HasSuffix(action, "_SIGKILL") || strings.HasSuffix(action, "_OVERRIDE") ||
		result < 0 && result != -int64(unix.EINPROGRESS)
	switch name {
	case "socket_connect", "socket_sendmsg", "tcp_connect", "connect", "sendto":
		e := address(sensor.Connect, args, "daddr", "dport")
		if refused {
			e.Flags = sensor.Failed
		}
		return e
	case "socket_listen", "inet_csk_listen_start":
		if !refused {
			return address(sensor.Listen, args, "saddr", "sport")
		}
	}
	if refused || p == nil {
		return sensor.Effect{}
	}
	return fileEffect(name, readOperands(args, p.pid))
}

// hookName returns the hook's name without the prefix of its kind or architecture.
func hookName(body *fastjson.Value) string {
	name := stream.Text(body, "function_name")
	if name == "" {
		return strings.TrimPrefix(stream.Text(body, "event"), "sys_enter_")
	}
	if _, call, ok := strings.Cut(name, "sys_"); ok {
		return call
	}
	return strings.TrimPrefix(name, "security_")
}

func address(kind sensor.Kind, args []*fastjson.Value, host, port string) sensor.Effect {
	var e sensor.Effect
	for _, arg := range args {
		if sock := arg.Get("sock_arg"); sock != nil {
			e = socket(kind, sock, host, port)
		} else if addr := arg.Get("sockaddr_arg"); addr != nil {
			e = socket(kind, addr, "addr", "port")
		} else if addr := arg.Get("sockaddrun_arg"); stream.Text(addr, "family") == "AF_UNIX" {
			e = sensor.Effect{Kind: kind, Proto: "unix", Addr: stream.Text(addr, "path")}
		}
		if e.Addr != "" {
			break
		}
	}
	return e
}

// socket returns no effect for a family other than IP and Unix.
func socket(kind sensor.Kind, v *fastjson.Value, hostKey, portKey string) sensor.Effect {
	if stream.Text(v, "family") == "AF_UNIX" {
		return sensor.Effect{Kind: kind, Proto: "unix", Flags: sensor.Unresolved}
	}
	port, _ := stream.Number(v, portKey)
	e := sensor.Effect{Kind: kind, Addr: stream.HostPort(stream.Text(v, hostKey), uint16(port))}
	switch strings.TrimPrefix(stream.Text(v, "protocol"), "IPPROTO_") {
	case "TCP":
		e.Proto = "tcp"
	case "UDP":
		e.Proto = "udp"
	}
	if e.Addr == "" {
		return sensor.Effect{}
	}
	return e
}

// operands are the arguments of a file hook.
type operands struct {
	paths []string
	flags sensor.Flags // of the paths
	// text is a string that names no file, and numbers are those after the first path.
	text    string
	numbers []int64
	special bool // the file is a pipe, a socket or a kernel object
}

func readOperands(args []*fastjson.Value, pid uint32) (o operands) {
	inDirectory := false // the last argument was a directory, so a string is a name in it
	for _, arg := range args {
		file := arg.Get("file_arg")
		if file == nil {
			file = arg.Get("path_arg")
		}
		switch {
		case file != nil:
			o.addFile(file)
		case arg.Exists("string_arg") && inDirectory:
			last := &o.paths[len(o.paths)-1]
			*last = path.Join(*last, stream.Text(arg, "string_arg"))
		case arg.Exists("string_arg"):
			// A process's cwd is known only as of its exec, so a relative name stays so.
			o.text = stream.Text(arg, "string_arg")
			name, flags := stream.Absolute(pid, "", o.text)
			o.paths, o.flags = append(o.paths, name), o.flags|flags|sensor.ByName
		case len(o.paths) > 0:
			for _, key := range [...]string{"int_arg", "uint_arg", "size_arg", "long_arg"} {
				if n, ok := stream.Number(arg, key); ok {
					o.numbers = append(o.numbers, n)
				}
			}
		}
		inDirectory = file != nil
	}
	return o
}

func (o *operands) addFile(file *fastjson.Value) {
	name, deleted := strings.CutSuffix(stream.Text(file, "path"), " (deleted)")
	if deleted {
		o.flags |= sensor.Deleted
	}
	mode := stream.Text(file, "permission")
	switch {
	case strings.Contains(stream.Text(file, "flags"), "unresolved"):
		o.flags |= sensor.Unresolved
	case name == "" && strings.HasPrefix(mode, "d"):
		name = "/"
	case name == "": // on no mount, like the descriptor of a process
		o.flags, o.special = o.flags|sensor.Unresolved, true
	case name[0] != '/':
		name = "/" + name // as old releases write it
	}
	o.special = o.special || len(mode) > 0 && (mode[0] == 'p' || mode[0] == 's' || mode[0] == 'S')
	o.paths = append(o.paths, name)
}

func fileEffect(hook string, o operands) sensor.Effect {
	if len(o.paths) == 0 {
		return sensor.Effect{}
	}
	e := sensor.Effect{Path: o.paths[0], Flags: o.flags}
	numbers := append(o.numbers, 0, 0)
	switch hook {
	case "file_open", "open", "openat":
		if flags, writes := stream.OpenFlags(uint64(numbers[0])); writes {
			e.Kind, e.Flags = sensor.Write, e.Flags|flags
		}
	case "file_permission":
		if numbers[0]&unix.W_OK != 0 {
			e.Kind = sensor.Write
		}
	case "mmap_file":
		if numbers[0]&unix.PROT_WRITE != 0 && numbers[1]&unix.MAP_SHARED != 0 {
			e.Kind = sensor.Write
		}
	case "path_truncate", "file_truncate", "truncate", "creat":
		e.Kind, e.Flags = sensor.Write, e.Flags|sensor.Truncated
	case "path_unlink", "unlink", "unlinkat":
		if e.Kind = sensor.Unlink; numbers[0]&unix.AT_REMOVEDIR != 0 {
			e.Flags |= sensor.Dir
		}
	case "path_rmdir", "rmdir":
		e.Kind, e.Flags = sensor.Unlink, e.Flags|sensor.Dir
	case "path_mkdir", "mkdir", "mkdirat":
		e.Kind = sensor.Mkdir
	case "path_chmod", "chmod", "fchmodat":
		e.Kind = sensor.Chmod
	default:
		return twoPathEffect(hook, o)
	}
	if e.Kind == sensor.Write && (o.special || stream.IsSink(e.Path)) {
		return sensor.Effect{}
	}
	return e
}

func twoPathEffect(hook string, o operands) sensor.Effect {
	if len(o.paths) < 2 {
		return sensor.Effect{}
	}
	e := sensor.Effect{Path: o.paths[0], To: o.paths[1], Flags: o.flags}
	switch hook {
	case "path_rename", "rename", "renameat", "renameat2":
		e.Kind = sensor.Rename
	case "path_symlink":
		e = sensor.Effect{Kind: sensor.Link, Flags: sensor.Symbolic, Path: o.text, To: o.paths[0]}
	case "link", "linkat":
		e.Kind = sensor.Link
	case "path_link":
		// The old name is relative to its mount. The policy adds the new
		// directory in that form too, which shows where the mount is.
		e.Kind = sensor.Link
		mount, known := strings.CutSuffix(path.Dir(e.To), strings.TrimSuffix(o.paths[len(o.paths)-1], "/"))
		if known && len(o.paths) == 3 {
			e.Path = path.Join(mount, e.Path)
		} else {
			e.Flags |= sensor.Unresolved
		}
	}
	return e
}
