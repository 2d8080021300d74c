package field

import (
	"testing"
	"time"

	"tracekit/transcript"
)

func TestSpellingsOfATime(t *testing.T) {
	want := time.Date(2026, 1, 2, 3, 4, 5, 5e8, time.UTC)
	for _, text := range []string{
		`"2026-01-02T03:04:05.5Z"`, `"2026-01-02 04:04:05.5+01:00"`, `"2026-01-02T04:04:05.500+0100"`, "1767323045.5",
		"1767323045500",
	} {
		if got := Time(transcript.Parse(text)); !got.Equal(want) {
			t.Errorf("%s is %v", text, got)
		}
	}
}
