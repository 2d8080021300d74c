package tail

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"tracekit/agent/claude"
	"tracekit/agent/codex"
	"tracekit/agent/gemini"
	"tracekit/agent/messages"
	"tracekit/agent/opencode"
	"tracekit/transcript"
)

// unnamed is the agent of plain messages when no layout is given.
const unnamed = "generic"

// formats lists every format, in the order in which they are tried on a file.
func formats(layouts map[string]transcript.Layout) ([]*transcript.Format, error) {
	all := []*transcript.Format{claude.Format(), codex.Format(), gemini.Format(), opencode.Format()}
	for _, agent := range slices.Sorted(maps.Keys(layouts)) {
		layout := layouts[agent]
		if err := messages.Validate(layout); err != nil {
			return nil, fmt.Errorf("profile %s: %w", agent, err)
		}
		if len(layout.Files)+len(layout.Tools) > 0 {
			all = append(all, messages.Format(agent, layout))
		}
	}
	return append(all, messages.Format(unnamed, transcript.Layout{})), nil
}

// formatOf returns the format of a record, or nil. The users' own agents write
// alike, so among those that fit, one whose files are so named comes first.
func (t *Tailer) formatOf(path string, record transcript.Value) (first *transcript.Format) {
	for _, format := range t.formats {
		if !format.Detect(record) {
			continue
		}
		if slices.ContainsFunc(format.Files, func(pattern string) bool {
			return doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated("**/"+pattern, path)
		}) {
			return format
		}
		if first == nil {
			first = format
		}
	}
	return first
}
