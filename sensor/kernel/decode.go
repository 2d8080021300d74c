package kernel

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net/netip"
	"strings"

	"golang.org/x/sys/unix"

	"tracekit/bpf"
	"tracekit/sensor"
)

// A decoder turns records, as bpf/record.h lays them out, into effects.
type decoder struct {
	mounts      *mounts
	sensitive   *sensitive
	directories map[string]string // by-name directories, with links followed
	path        []byte            // room to build a path in
	changed     []changed
	lastAddress netip.AddrPort
	lastAddr    string
}

// A name is a path in a record. Its slices point into the ring.
type name struct {
	dev              uint32
	below            int
	path, root, text []byte
}

// split returns a record's names, and what follows them.
func split(raw []byte) (names [2]name, rest []byte) {
	rest = raw[recordSize:]
	take := func(n uint16) (part []byte) {
		part, rest = rest[:n], rest[n:]
		return part
	}
	for i, n := range &header(raw).Names {
		names[i] = name{n.Dev, int(n.Below), take(n.PathLen), take(n.RootLen), take(n.TextLen)}
	}
	return names, rest
}

// decode sets everything in e but its time, and reports whether it is an effect to deliver.
func (d *decoder) decode(e *sensor.Effect, raw []byte) bool {
	rec := header(raw)
	id := func(i int) sensor.ProcessID { return sensor.ProcessID{PID: rec.Who.Pid[i], Start: rec.Who.Start[i]} }
	*e = sensor.Effect{
		Kind: sensor.Kind(rec.Kind), Flags: sensor.Flags(rec.Flags), UID: rec.Who.Uid,
		Process: id(0), Parent: id(1), Lineage: [...]sensor.ProcessID{id(2), id(3), id(4)},
	}
	names, rest := split(raw)
	if rec.Ino != 0 && e.Kind != sensor.Control {
		dev := rec.Names[0].Dev
		if sensor.FileKinds.Has(e.Kind) || e.Kind == sensor.Read {
			dev = cmp.Or(rec.Value, dev)
		}
		e.File = sensor.FileID{Dev: unix.Mkdev(dev>>20, dev&0xfffff), Ino: rec.Ino}
	}
	switch e.Kind {
	case sensor.Fork:
	case sensor.Exec, sensor.Running:
		d.program(e, &names)
		if e.Kind == sensor.Exec {
			e.Argv = words(rest[:rec.Value])
		}
		if bpf.SensorDetail(rec.Detail) == bpf.SensorDetailDETAIL_CUT {
			e.Fidelity = sensor.Cut
		}
	case sensor.Exit:
		status := unix.WaitStatus(rec.Value)
		e.Status = status.ExitStatus()
		if status.Signaled() {
			e.Status, e.Flags = 128+int(status.Signal()), sensor.Signaled
		}
	case sensor.Connect, sensor.Listen:
		d.socket(e, &names, rec.Value>>16, rec.Value&0xffff)
	case sensor.Control:
		e.Target = sensor.ProcessID{PID: rec.Value, Start: rec.Ino}
	case sensor.Loss:
		e.Loss = &sensor.LossDetail{Kinds: sensor.Kinds(rec.Value), Cause: cause(bpf.SensorCause(rec.Detail))}
	default:
		d.file(e, &names, rest, bpf.SensorDetail(rec.Detail) == bpf.SensorDetailDETAIL_FOLLOW)
		return e.Kind != sensor.Read || d.sensitive.match(e.Path)
	}
	return true
}

func cause(c bpf.SensorCause) string {
	switch c {
	case bpf.SensorCauseCAUSE_IO_URING:
		return "io_uring"
	case bpf.SensorCauseCAUSE_ABI:
		return "system call of another ABI"
	}
	return "argument changed during the call"
}

// words splits strings that each end in a NUL, the last one perhaps cut.
func words(b []byte) []string {
	if len(b) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(b), "\x00"), "\x00")
}

func (d *decoder) program(e *sensor.Effect, names *[2]name) {
	e.Script, e.Env = string(names[0].text), words(names[1].text)
	names[0].text, names[1].text = nil, nil
	e.Path, e.Cwd = d.join(&names[0]), d.join(&names[1])
}

func (d *decoder) socket(e *sensor.Effect, names *[2]name, socketType, protocol uint32) {
	var sa [128]byte // what the caller left out reads as zero
	size := copy(sa[:], names[1].text)
	port := binary.BigEndian.Uint16(sa[2:])
	switch family := binary.NativeEndian.Uint16(sa[:]); family {
	case unix.AF_UNIX:
		e.Proto, e.Addr = "unix", d.socketPath(e, &names[0], sa[2:max(size, 2)])
	case unix.AF_INET, unix.AF_UNSPEC: // a UDP send takes either
		e.Proto, e.Addr = inetProto(socketType, protocol), d.address(netip.AddrFrom4([4]byte(sa[4:])), port)
	case unix.AF_INET6:
		e.Proto, e.Addr = inetProto(socketType, protocol), d.address(netip.AddrFrom16([16]byte(sa[8:])).Unmap(), port)
	case unix.AF_VSOCK:
		context, port := binary.NativeEndian.Uint32(sa[8:]), binary.NativeEndian.Uint32(sa[4:])
		e.Proto, e.Addr = "vsock", fmt.Sprintf("%d:%d", context, port)
	default:
		e.Proto, e.Addr = fmt.Sprintf("family-%d", family), fmt.Sprintf("%x", sa[2:max(size, 2)])
	}
}

func (d *decoder) socketPath(e *sensor.Effect, file *name, text []byte) string {
	if len(text) > 0 && text[0] == 0 {
		return "@" + strings.TrimRight(string(text[1:]), "\x00")
	}
	if e.Flags&sensor.ByName == 0 {
		return d.join(file)
	}
	file.text = []byte(unix.ByteSliceToString(text))
	return clean(d.followed(d.join(file)))
}

func (d *decoder) address(host netip.Addr, port uint16) string {
	if address := netip.AddrPortFrom(host, port); address != d.lastAddress {
		d.lastAddress, d.lastAddr = address, address.String()
	}
	return d.lastAddr
}

func inetProto(socketType, protocol uint32) string {
	switch {
	case socketType == unix.SOCK_RAW:
		return "raw"
	case protocol == unix.IPPROTO_ICMP || protocol == unix.IPPROTO_ICMPV6:
		return "icmp"
	case protocol == unix.IPPROTO_SCTP:
		return "sctp"
	case socketType == unix.SOCK_STREAM:
		return "tcp"
	}
	return "udp"
}
