package shell

import (
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"tracekit/sensor"
)

func (p *plan) explainWrite(e *sensor.Effect) Fit {
	best := Stray
	for _, w := range p.writes {
		fit := w.opens(e.Path)
		best, w.seen = max(best, fit), w.seen || fit > Stray && !w.handle
	}
	return best
}

// opens says how a file fits the redirection.
func (w *write) opens(file string) Fit {
	name := path.Base(file)
	names := func(p pattern) bool { return p != anyName && p.match(name, false) }
	switch {
	case slices.ContainsFunc(w.paths, func(p pattern) bool { return p.match(file, false) }), w.handle && isHandle(file):
		return w.fit
	case slices.ContainsFunc(w.names, names), w.as == file && w.as != "":
		return Indirect // a folder on the way is a link, or the shell went elsewhere
	}
	return Stray
}

func (w *write) unseen() bool { return !w.seen }

// lacksWrite reports whether some redirection has not been seen.
func (p *plan) lacksWrite() bool { return slices.ContainsFunc(p.writes, (*write).unseen) }

// isDevice reports whether writing to file stores nothing.
func isDevice(file string) bool {
	return file == "/dev/null" || file == "/dev/tty" || file == "/dev/zero" || strings.HasPrefix(file, "/dev/pts/")
}

// isHandle reports whether file is a way to reach a descriptor that is open.
func isHandle(file string) bool {
	if rest, ok := strings.CutPrefix(file, "/proc/"); ok {
		_, rest, _ = strings.Cut(rest, "/")
		return strings.HasPrefix(rest, "fd/") && strings.Count(rest, "/") == 1
	}
	return file == "/dev/stdout" || file == "/dev/stderr" || file == "/dev/stdin" || path.Dir(file) == "/dev/fd" ||
		strings.HasPrefix(strings.TrimPrefix(file, "/"), "pipe:")
}

// isHeredocFile reports whether e is a step in the life of the temporary file
// that holds a here-document.
func isHeredocFile(e *sensor.Effect) bool {
	if e.Kind != sensor.Write && e.Kind != sensor.Unlink && e.Kind != sensor.Chmod {
		return false
	}
	name := path.Base(e.Path)
	return strings.HasPrefix(name, "sh-thd") || strings.HasPrefix(name, "zsh") && len(name) == len("zshXXXXXX")
}

func (p *plan) explainConnect(e *sensor.Effect) Fit {
	if len(p.sockets) == 0 {
		return Stray
	}
	addr, err := netip.ParseAddrPort(e.Addr)
	if err != nil {
		return Stray
	}
	best := Stray
	for _, socket := range p.sockets {
		host, port, _ := strings.Cut(string(socket), "/")
		ip, err := netip.ParseAddr(host)
		number, portErr := strconv.ParseUint(port, 10, 16)
		switch {
		case err == nil && ip.Unmap() != addr.Addr().Unmap() && !ip.IsUnspecified():
		case portErr == nil && uint16(number) == addr.Port():
			return Direct
		case portErr != nil, err != nil && (addr.Port() == 53 || addr.Port() == 0):
			best = Indirect // a port known at run time, or the lookup of a host's name
		}
	}
	return best
}
