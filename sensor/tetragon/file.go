package tetragon

import (
	"path"
	"strings"

	"github.com/valyala/fastjson"
	"golang.org/x/sys/unix"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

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

// changes holds the words by which a hook's name says what it does to a file.
var changes = map[string]sensor.Kind{
	"open": sensor.Write, "creat": sensor.Write, "mknod": sensor.Write, "truncate": sensor.Write,
	"ftruncate": sensor.Write, "fallocate": sensor.Write, "write": sensor.Write, "writev": sensor.Write,
	"pwrite": sensor.Write, "pwritev": sensor.Write, "sendfile": sensor.Write,
	"unlink": sensor.Unlink, "rmdir": sensor.Unlink, "mkdir": sensor.Mkdir, "rename": sensor.Rename,
	"link": sensor.Link, "symlink": sensor.Link, "chmod": sensor.Chmod, "fchmod": sensor.Chmod,
}

// verb returns the word of changes that is in a hook's name, as in vfs_write or renameat2.
func verb(hook string) (string, sensor.Kind) {
	if hook == "file_permission" || hook == "mmap_file" {
		return hook, sensor.Write
	}
	for word := range strings.SplitSeq(hook, "_") {
		word = strings.TrimRight(word, "0123456789")
		if word != "creat" {
			word = strings.TrimSuffix(word, "at")
		}
		if kind := changes[word]; kind != 0 {
			return word, kind
		}
	}
	return "", 0
}

// fileEffect returns a loss for a hook that may change a file, if its policy left out which file or how.
func fileEffect(hook string, o operands) sensor.Effect {
	word, kind := verb(hook)
	if kind == 0 || kind == sensor.Write && len(o.paths) > 0 && (o.special || stream.IsSink(o.paths[0])) {
		return sensor.Effect{}
	}
	// Those of an inode have a path within its file system at best.
	if len(o.paths) < pathsOf(kind, hook) || strings.HasPrefix(hook, "inode_") {
		return unreadable(sensor.KindsOf(kind))
	}
	if hook == "openat2" { // its flags are in a struct
		return unreadable(sensor.KindsOf(kind))
	}
	e := sensor.Effect{Kind: kind, Path: o.paths[0], Flags: o.flags}
	switch {
	case kind == sensor.Write:
		return write(e, word, o.numbers)
	case word == "rmdir", word == "unlink" && len(o.numbers) > 0 && o.numbers[0]&unix.AT_REMOVEDIR != 0:
		e.Flags |= sensor.Dir
	case hook == "path_symlink":
		e = sensor.Effect{Kind: sensor.Link, Flags: sensor.Symbolic, Path: o.text, To: o.paths[0]}
	case word == "symlink":
		e.To, e.Flags = o.paths[1], e.Flags|sensor.Symbolic
	case hook == "path_link":
		// The old name is relative to its mount. The policy adds the new
		// directory in that form too, which shows where the mount is.
		e.To = o.paths[1]
		mount, known := strings.CutSuffix(path.Dir(e.To), strings.TrimSuffix(o.paths[len(o.paths)-1], "/"))
		if known && len(o.paths) == 3 {
			e.Path = path.Join(mount, e.Path)
		} else {
			e.Flags |= sensor.Unresolved
		}
	case kind == sensor.Rename, kind == sensor.Link:
		e.To = o.paths[1]
	}
	return e
}

// pathsOf returns how many paths a hook must give.
func pathsOf(kind sensor.Kind, hook string) int {
	if kind == sensor.Rename || kind == sensor.Link && hook != "path_symlink" {
		return 2
	}
	return 1
}

// write completes e, or returns no effect if the numbers after its path show a read.
func write(e sensor.Effect, verb string, numbers []int64) sensor.Effect {
	writes := true
	switch asks := verb == "open" || verb == "file_permission" || verb == "mmap_file"; {
	case asks && len(numbers) == 0:
		return unreadable(sensor.KindsOf(sensor.Write))
	case verb == "open":
		var flags sensor.Flags
		flags, writes = stream.OpenFlags(uint64(numbers[0]))
		e.Flags |= flags
	case verb == "file_permission":
		writes = numbers[0]&unix.W_OK != 0
	case verb == "mmap_file" && numbers[0]&unix.PROT_WRITE != 0 && len(numbers) == 1:
		return unreadable(sensor.KindsOf(sensor.Write))
	case verb == "mmap_file":
		writes = numbers[0]&unix.PROT_WRITE != 0 && numbers[1]&unix.MAP_SHARED != 0
	case verb == "mknod":
		e.Flags |= sensor.Created
	case verb == "creat", strings.HasSuffix(verb, "truncate"):
		e.Flags |= sensor.Truncated
	}
	if !writes {
		return sensor.Effect{}
	}
	return e
}
