package profile

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"tracekit/agent"
	"tracekit/internal/glob"
)

// Dir returns a built-in agent's own folder, such as ~/.claude, or "".
func (p *Profile) Dir() string {
	if a := agent.Named(p.Name); a != nil {
		return a.Files.Dir
	}
	return ""
}

// Places returns the files and folders that the profile's patterns name outright, as ~/.cache or /tmp.
func (p *Profile) Places() []string {
	lists := []Paths{p.Transcripts, p.Setup, p.Writes, p.Folders, p.Removes, p.Shell.Writes}
	for _, r := range p.Housekeeping {
		lists = append(lists, r.Writes)
	}
	var names []string
	for _, pattern := range slices.Concat(lists...) {
		for _, choice := range pattern.glob.Choices {
			name := choice.Text
			if wild := strings.IndexAny(name, glob.Special); wild >= 0 {
				name = name[:max(strings.LastIndexByte(name[:wild], '/'), 0)]
			}
			switch {
			case pattern.glob.InHome:
				names = append(names, "~"+name)
			case name != "" && !glob.Within(name, "/proc") && !glob.Within(name, "/dev"): // whose links differ by process
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// packaged matches what installers add to a program's name: the dot and suffix
// of a wrapper's target, as Nix gives them, or a version.
var packaged = regexp.MustCompile(`^\.(.+?)(?:-(?:un)?wrapped_*)+$|^(.+?)-?\d+(?:\.\d+)*$`)

// plainName returns the path that a program has without what its installer added.
func plainName(exe string) string {
	last := exe[max(len(exe)-1, 0):]
	if !strings.ContainsAny(last, "0123456789_d") {
		return exe
	}
	dir, name := path.Split(exe)
	return dir + packaged.ReplaceAllString(name, "$1$2")
}

// MatchProgram is Match for an executable, which may be installed under a longer name.
func (ps Paths) MatchProgram(exe string) bool {
	if len(ps) == 0 {
		return false
	}
	plain := plainName(exe)
	return ps.Match(exe, "") || plain != exe && ps.Match(plain, "")
}

// matches reports whether a program with these arguments is the process.
func (m *Process) matches(exe string, argv []string) bool {
	if !m.Exe.MatchProgram(exe) || m.Not.Match(argv) {
		return false
	}
	if len(m.Argv) == 0 || m.Argv.Match(argv) {
		return true
	}
	// An interpreter's script may be a wrapper's target.
	wrapped := slices.IndexFunc(argv, func(arg string) bool { return path.IsAbs(arg) && strings.Contains(arg, "wrapped") })
	if wrapped < 0 {
		return false
	}
	plain := slices.Clone(argv)
	plain[wrapped] = plainName(argv[wrapped])
	return m.Argv.Match(plain)
}
