package kernel

import (
	"encoding/binary"
	"testing"

	"tracekit/sensor"
)

const mountTable = `1 0 8:1 / / rw - ext4 /dev/sda1 rw
2 1 8:1 /srv/a\040b /nowhere/home rw - ext4 /dev/sda1 rw
3 1 0:30 / /nowhere/shm rw - tmpfs tmpfs rw
4 1 0:40 / /net rw - nfs4 server:/export rw
`

const disk, memory, nfs, unknown = 8<<20 | 1, 30, 40, 99

func TestPathsAreNamedAsHere(t *testing.T) {
	m := mounts{byDev: parseMounts(mountTable)}
	for _, c := range []struct {
		dev                      uint32
		point, root, below, want string
	}{
		{disk, "", "", "/srv/a b/x", "/srv/a b/x"},
		{disk, "/nowhere/home", "/srv/a b", "/x", "/nowhere/home/x"},
		{disk, "/newroot", "", "/etc/x", "/etc/x"},
		{disk, "/view", "/srv/a b/.ssh", "/id", "/nowhere/home/.ssh/id"},
		{disk, "/view", "/srv/a bc", "", "/srv/a bc"},
		{disk, "/srv/a b/sub", "/srv/a b/sub", "/x", "/srv/a b/sub/x"},
		{memory, "/tmp", "/d", "/x", "/nowhere/shm/d/x"},
		{nfs, "/net", "/export", "/x", "/net/x"},
		{unknown, "/tmp", "", "/x", "/tmp/x"},
	} {
		n := name{dev: c.dev, below: len(c.below), path: []byte(c.point + c.below), root: []byte(c.root)}
		if got := string(m.appendPath(nil, &n)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestNamesFollowWhatChanged(t *testing.T) {
	for _, c := range []struct {
		from, to string
		changed  []string
		want     [2]string
		flags    sensor.Flags
	}{
		{"/nowhere/a/x", "/nowhere/b/y", nil, [2]string{"/nowhere/a/x", "/nowhere/b/y"}, 0},
		{"/nowhere/./a//x/", "/nowhere/a/../y", nil, [2]string{"/nowhere/a/x", "/nowhere/y"}, 0},
		{"/nowhere/l/x", "/nowhere/l/y", []string{"/real"}, [2]string{"/real/x", "/real/y"}, 0},
		{"/nowhere/l/x", "/nowhere/l/y", []string{"/real", "/real/y"}, [2]string{"/real/x", "/real/y"}, 0},
		{"/nowhere/a/x", "/nowhere/l/y", []string{"/real", "/nowhere/a"}, [2]string{"/nowhere/a/x", "/real/y"}, 0},
		{"/nowhere/a/x", "/nowhere/l/y", []string{"/nowhere/a"}, [2]string{"/nowhere/a/x", "/nowhere/a/y"}, 0},
		{"/nowhere/k/x", "/nowhere/l/y", []string{"/one", "/two"},
			[2]string{"/nowhere/k/x", "/nowhere/l/y"}, sensor.Unresolved},
		{"/proc/1/fd/7/x", "/nowhere/y", nil, [2]string{"/proc/1/fd/7/x", "/nowhere/y"}, sensor.Unresolved},
	} {
		var rest []byte
		for _, dir := range c.changed {
			rest = binary.NativeEndian.AppendUint32(rest, disk)
			rest = append(binary.NativeEndian.AppendUint32(rest, uint32(len(dir))), dir...)
		}
		d := decoder{mounts: &mounts{byDev: parseMounts(mountTable)}}
		e := sensor.Effect{Kind: sensor.Rename, Flags: sensor.ByName}
		d.file(&e, &[2]name{{dev: disk, text: []byte(c.from)}, {dev: disk, text: []byte(c.to)}}, rest, false)
		if got := [2]string{e.Path, e.To}; got != c.want || e.Flags != sensor.ByName|c.flags {
			t.Errorf("%+v: got %q with flags %q", c, got, e.Flags)
		}
	}
}

// A watched process chooses a name's text and a socket's address.
func FuzzCallersBytes(f *testing.F) {
	f.Add([]byte("\x01\x00../a//"), true)
	f.Add([]byte("\x0a"), false)
	f.Fuzz(func(t *testing.T, text []byte, follow bool) {
		d := decoder{mounts: &mounts{}}
		e := sensor.Effect{Kind: sensor.Chmod, Flags: sensor.ByName}
		d.file(&e, &[2]name{{text: text}}, nil, follow)
		if e.Path[0] != '/' {
			t.Errorf("%q is not absolute", e.Path)
		}
		d.socket(&e, &[2]name{1: {text: text}}, 1, 0)
		if e.Proto == "" {
			t.Errorf("%q has no protocol", text)
		}
	})
}
