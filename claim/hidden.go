package claim

import (
	"regexp"
	"slices"
	"strings"

	"tracekit/claim/runner"
)

// joint finds what follows a command in a command line. The & of 2>&1 is none.
var joint = regexp.MustCompile(`\|\|\s*(true|:)?|\||;|\n|[^&>]&(\s|$)`)

// hiddenFailures says of each run of an action that failed how its call came to succeed.
func hiddenFailures(a *action) (notes []string) {
	if a.call.failed || a.call.refused {
		return nil
	}
	for _, r := range a.failed {
		reported := slices.ContainsFunc(a.failed, r.descendsFrom)
		ownBusiness := r.parent != nil && (!r.Has(checks...) || r.Guessed)
		if reported || ownBusiness || r.Has(runner.Review) {
			continue
		}
		note := "a step failed: `" + r.Title + "` " + r.ending() + "; " + hider(r, a.call.command) + " hid it"
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

// hider names what kept a run's status from being its command's.
func hider(r *Run, command string) string {
	if r.parent != nil {
		return "`" + r.parent.Title + "`"
	}
	at := strings.Index(command, r.Title)
	if at < 0 {
		at = max(strings.Index(command, r.Words[0]), 0)
	}
	found := strings.TrimSpace(joint.FindString(command[at:]))
	switch {
	case found == "|":
		return "the pipe"
	case strings.HasPrefix(found, "||"):
		return "`" + found + "`"
	case strings.HasSuffix(found, "&"):
		return "running it in the background"
	case found == ";":
		return "the `;`"
	}
	return "the rest of the call"
}
