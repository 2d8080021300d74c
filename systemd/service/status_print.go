package service

import (
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"

	"tracekit/internal/record"
	"tracekit/report"
)

// Scope says in words how much of a user's work is watched.
func Scope(user record.User) string {
	if user.Shared {
		return "only agents' process trees"
	}
	return "every process"
}

// Print writes the status for people.
func (s *Status) Print(w io.Writer) {
	line := func(name, format string, args ...any) {
		fmt.Fprintf(w, "  %-8s %s\n", name, report.Text(fmt.Sprintf(format, args...)))
	}
	if len(s.Problems) == 0 {
		fmt.Fprintf(w, "Recording, with %s hooks.\n", s.Hooks)
	} else {
		fmt.Fprintln(w, "Not everything is being recorded.")
	}
	for _, problem := range s.Problems {
		line("problem", "%s", problem)
	}
	for _, warning := range s.Warnings {
		line("warning", "%s", warning)
	}
	for _, user := range s.Users {
		line("user", "%s (uid %d): %s", user.Name, user.UID, Scope(user))
	}
	if s.Own {
		line("ledger", "%s; sudo tracekit status says more", s.Ledger)
		return
	}
	line("ledger", "%s, %d records", s.Ledger, s.Records)
	line("size", "%s, growing by %s a day; %s",
		humanize.Bytes(uint64(s.Bytes)), humanize.Bytes(uint64(s.BytesPerDay)), s.Retention)
	if b := s.LastBlind; b != nil {
		from, to := b.From.Local().Format(time.DateTime), b.To.Local().Format(time.DateTime)
		line("blind", "%d in all; last from %s to %s: %s", s.Blind, from, to, b.Cause)
	}
	if s.Tainted > 0 {
		line("tainted", "%d; see tracekit accept", s.Tainted)
	}
}
