package profile

import (
	"path"
	"slices"
	"strings"

	"tracekit/internal/glob"
)

// Relocate makes the profiles follow the folders that env moves, such as
// CODEX_HOME. The environment must be the caller's own: one that the watched
// party chose could turn any folder into housekeeping.
func Relocate(profiles []*Profile, env []string) {
	for _, pair := range env {
		name, dir, _ := strings.Cut(pair, "=")
		for _, p := range profiles {
			folder, ok := p.Moves[name]
			if !ok || !path.IsAbs(dir) {
				continue
			}
			lists := []*Paths{&p.Transcripts, &p.Setup, &p.Writes, &p.Folders, &p.Removes, &p.Shell.Writes}
			for _, r := range p.Housekeeping {
				lists = append(lists, &r.Writes)
			}
			for _, list := range lists {
				*list = slices.Concat(*list, list.moved(folder, Literal(path.Clean(dir))))
			}
		}
	}
}

// moved returns the patterns below folder, as they are below dir.
func (ps Paths) moved(folder, dir string) Paths {
	var moved Paths
	for _, p := range ps {
		for _, g := range p.glob.Choices {
			text, except := g.Text, ""
			if p.glob.InHome {
				text = "~" + text
			}
			if p.except {
				except = "!"
			}
			if rest, ok := strings.CutPrefix(text, folder+"/"); ok {
				if pattern, err := NewPath(except + dir + "/" + rest); err == nil {
					moved = append(moved, pattern)
				}
			}
		}
	}
	return moved
}

// Literal escapes a path, so that as a pattern it matches only itself.
func Literal(path string) string { return glob.Quote(path) }
