package files

import (
	"cmp"
	"path"
	"strings"

	"tracekit/internal/glob"
	"tracekit/sensor"
)

// IsDraft reports whether from looks like a temporary file that is to be renamed to.
func IsDraft(from, to string) bool {
	draft, final := Base(from), Base(to)
	if draft != final && strings.Contains(draft, final) {
		return true
	}
	return strings.Contains(strings.ToLower(draft), "tmp") && path.Dir(from) == path.Dir(to)
}

// Same compares two paths, or only their last parts when one is partial.
func Same(a, b string, partial bool) bool {
	return a != "" && (a == b || partial && Base(a) == Base(b))
}

// Means reports whether a name from a transcript stands for a file. A relative
// name stands for any path that ends in it, as the transcript gave no folder.
func Means(name, file string, partial bool) bool {
	if Same(name, file, partial) {
		return true
	}
	return name != "" && !path.IsAbs(name) && strings.HasSuffix(file, path.Clean("/"+name))
}

// Target returns the name that a file effect leaves changed.
func Target(fx *sensor.Effect) string { return cmp.Or(fx.To, fx.Path) }

// Base is path.Base for the clean paths that sources give, at less cost.
func Base(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// Beneath reports whether a file lies below a folder.
func Beneath(folder, file string) bool {
	rest, _ := glob.Beneath(file, cmp.Or(folder, "/"))
	return rest != ""
}
