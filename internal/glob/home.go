package glob

import "strings"

// Beneath reports whether path is dir or lies in it, and returns what follows
// dir: "" for dir itself, and otherwise a path that starts with a slash.
// Nothing is beneath an empty dir.
func Beneath(path, dir string) (rest string, ok bool) {
	end := len(dir)
	if end > 0 && dir[end-1] == '/' && path != dir {
		end--
	}
	// Most paths fail at the slash, before any text is compared.
	if dir == "" || len(path) < end || len(path) > end && path[end] != '/' || path[:end] != dir[:end] {
		return "", false
	}
	return path[end:], true
}

// Within reports whether path is dir or lies in it.
func Within(path, dir string) bool {
	_, ok := Beneath(path, dir)
	return ok
}

// SplitHome cuts path after the deepest of the homes that it is within. A log
// from another host names homes that nobody listed, so failing that /root and
// the folders in /home count too. The home is empty if there is none, and the
// rest is as [Beneath] returns it. The root folder is nobody's home.
func SplitHome(path string, homes ...string) (home, rest string) {
	for _, dir := range homes {
		after, ok := Beneath(path, dir)
		if ok && dir != "/" && len(dir) > len(home) {
			home, rest = dir, after
		}
	}
	if home != "" {
		return path[:len(path)-len(rest)], rest
	}
	if after, ok := Beneath(path, "/root"); ok {
		return "/root", after
	}
	below, ok := strings.CutPrefix(path, "/home/")
	if !ok || below == "" || below[0] == '/' {
		return "", ""
	}
	user, _, _ := strings.Cut(below, "/")
	return path[:len("/home/")+len(user)], below[len(user):]
}

// InHome returns what follows the home in path, with its leading slash, or "".
func InHome(path string, homes ...string) string {
	_, rest := SplitHome(path, homes...)
	return rest
}
