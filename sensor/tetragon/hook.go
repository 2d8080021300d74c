package tetragon

import (
	"strings"

	"github.com/valyala/fastjson"
	"golang.org/x/sys/unix"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// hook returns the effect of a kprobe, LSM or tracepoint event, if it has one.
// The policy chooses the arguments, so they are found by type and order.
func hook(body *fastjson.Value, pid uint32) sensor.Effect {
	name, args := hookName(body), body.GetArray("args")
	result, _ := stream.Number(body, "return", "int_arg")
	action := stream.Text(body, "action")
	refused := strings.HasSuffix(action, "_SIGKILL") || strings.HasSuffix(action, "_OVERRIDE") ||
		result < 0 && result != -int64(unix.EINPROGRESS)
	switch name {
	case "socket_connect", "socket_sendmsg", "tcp_connect", "connect", "sendto":
		e := address(sensor.Connect, args, "daddr", "dport")
		if refused && e.Kind == sensor.Connect {
			e.Flags = sensor.Failed
		}
		return e
	case "socket_listen", "inet_csk_listen_start":
		if !refused {
			return address(sensor.Listen, args, "saddr", "sport")
		}
	}
	if refused {
		return sensor.Effect{}
	}
	return fileEffect(name, readOperands(args, pid))
}

// unreadable stands for an event that may be an effect, and does not say which.
func unreadable(kinds sensor.Kinds) sensor.Effect {
	return stream.Unreadable(kinds, "Tetragon event without the arguments that it needs")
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
	e := unreadable(sensor.KindsOf(kind))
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
