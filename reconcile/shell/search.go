package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
)

// searchPath notes the folders of an assignment to PATH, and returns them in order.
func (r *reader) searchPath(a *syntax.Assign) (folders []pattern) {
	if a.Name == nil || a.Name.Value != "PATH" || a.Value == nil {
		return nil
	}
	if a.Append {
		folders = append(folders, anyText)
	}
	for folder := range strings.SplitSeq(r.pathText(a.Value.Parts), ":") {
		if rest, ok := strings.CutPrefix(folder, "~"); ok {
			folder = cmp.Or(r.env.Home, string(anyText)) + rest
		}
		folders = append(folders, pattern(folder))
		if name := path.Base(folder); pattern(name).literal() {
			r.folders = append(r.folders, name)
		}
	}
	return folders
}

func (r *reader) pathText(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		text := string(anyText)
		switch part := part.(type) {
		case *syntax.Lit:
			text = part.Value
		case *syntax.SglQuoted:
			text = part.Value
		case *syntax.DblQuoted:
			text = r.pathText(part.Parts)
		default:
			switch sh.Source(r.text, part) {
			case "$PWD", "${PWD}", "$(pwd)":
				text = "."
			case "$HOME", "${HOME}":
				text = "~"
			}
		}
		b.WriteString(text)
	}
	return b.String()
}

// Folders returns the last elements of the folders that the command, a start-up
// file or a snapshot puts on the search path.
func (c *Check) Folders() []string {
	folders := slices.Clone(c.own.folders)
	for _, p := range slices.Concat(c.env.Startup.prelude(loginFiles), c.env.Startup.prelude(snapshots)) {
		folders = append(folders, p.folders...)
	}
	return folders
}

// Unstarted returns the command words that the shell would look for on the
// search path, and that started no program. Those that are allowed for as
// scripts with no #! line are returned apart.
func (c *Check) Unstarted() (scripts, others []string) {
	for name, runs := range c.own.named {
		switch i := slices.IndexFunc(runs, func(r *run) bool { return !*r.seen && r.name == name }); {
		case i < 0:
		case c.mayLackShebang(runs[i]):
			scripts = append(scripts, name)
		default:
			others = append(others, name)
		}
	}
	slices.Sort(scripts)
	slices.Sort(others)
	return scripts, others
}
