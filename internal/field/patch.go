package field

import (
	"strings"

	"tracekit/transcript"
)

// Patch lists the files that a patch in the "*** Begin Patch" format changes.
func Patch(cwd, patch string) []transcript.Change {
	var changes []transcript.Change
	for _, section := range sections(cwd, patch) {
		changes = append(changes, section.Change)
	}
	return changes
}

// Edits is [Patch] with the lines that the patch adds to each file.
func Edits(cwd, patch string) []transcript.Edit {
	edits := sections(cwd, patch)
	for i, edit := range edits {
		var added strings.Builder
		for line := range strings.Lines(edit.Text) {
			if line[0] == '+' {
				added.WriteString(line[1:])
			}
		}
		edits[i].Text = added.String()
	}
	return edits
}

// sections returns each file of a patch, with its part of the patch as its text.
func sections(cwd, patch string) (edits []transcript.Edit) {
	start, end := 0, 0
	for line := range strings.Lines(patch) {
		end += len(line)
		last := len(edits) - 1
		// A header may be indented, except in an update, where that makes it context.
		if last < 0 || edits[last].Whole || edits[last].Removed {
			line = strings.TrimSpace(line)
		}
		header, isHeader := strings.CutPrefix(line, "*** ")
		verb, name, _ := strings.Cut(header, ":")
		switch {
		case isHeader && (verb == "Add File" || verb == "Update File" || verb == "Delete File"):
			change := transcript.Change{Path: Abs(cwd, strings.TrimSpace(name)), Removed: verb == "Delete File"}
			edits, start = append(edits, transcript.Edit{Change: change, Whole: verb == "Add File"}), end
		case last < 0:
		case isHeader && verb == "Move to":
			edits[last].To = Abs(cwd, strings.TrimSpace(name))
		default:
			edits[last].Text = patch[start:end]
		}
	}
	return edits
}
