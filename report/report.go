// Package report words tracekit's answer, and presents it to people and programs.
//
// A [Summary] gathers the last verdict of each action, and the records that say
// what was covered. Its [Answer] is the only place that decides whether
// something is clean: every command and format prints that one. A [Session] is
// one session on one screen.
//
// All text in a verdict comes from the watched party, so every output escapes
// it. Callers mask secrets before they add a verdict.
package report

import (
	"fmt"
)

func plural(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case noun[len(noun)-1] == 's':
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
