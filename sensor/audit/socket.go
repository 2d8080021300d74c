package audit

import (
	"bytes"
	"encoding/binary"
	"net/netip"

	"golang.org/x/sys/unix"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

func (t *tracker) socket(p *stream.Process, e *event) {
	c := e.call
	socket := descriptor{p.ID, int32(c.registers[0])}
	effect, wanted := parseSockaddr(e.sockaddr, c.pid, e.cwd)
	switch c.name {
	case "bind":
		if wanted && !c.failed {
			t.bound.Put(socket, effect, stream.Remembered)
		}
		return
	case "listen":
		if bound, ok := t.bound.Get(socket); ok {
			effect = bound
		}
		effect.Kind, wanted = sensor.Listen, !c.failed
	case "connect":
		wanted = wanted || len(e.sockaddr) == 0 // the record may be missing
		fallthrough
	default:
		effect.Kind = sensor.Connect
		if c.failed && c.result != -int64(unix.EINPROGRESS) {
			effect.Flags |= sensor.Failed
		}
	}
	if wanted {
		t.out.Emit(p, &effect)
	}
}

// parseSockaddr reads a struct sockaddr, and reports whether it is an IP or a
// Unix address. Its family is in the byte order of the host that logged it.
func parseSockaddr(raw []byte, pid uint32, cwd string) (sensor.Effect, bool) {
	var ip netip.Addr
	switch {
	case len(raw) < 3:
	case raw[0]|raw[1] == unix.AF_INET && len(raw) >= 8:
		ip = netip.AddrFrom4([4]byte(raw[4:8]))
	case raw[0]|raw[1] == unix.AF_INET6 && len(raw) >= 24:
		ip = netip.AddrFrom16([16]byte(raw[8:24])).Unmap()
	case raw[0]|raw[1] == unix.AF_UNIX && raw[2] == 0:
		return sensor.Effect{Proto: "unix", Addr: "@" + string(bytes.TrimRight(raw[3:], "\x00"))}, true
	case raw[0]|raw[1] == unix.AF_UNIX:
		name, _, _ := cut(raw[2:], 0)
		addr, flags := stream.Absolute(pid, cwd, string(name))
		return sensor.Effect{Proto: "unix", Addr: addr, Flags: flags}, true
	}
	if !ip.IsValid() {
		return sensor.Effect{Flags: sensor.Unresolved}, false
	}
	return sensor.Effect{Addr: netip.AddrPortFrom(ip, binary.BigEndian.Uint16(raw[2:])).String()}, true
}
