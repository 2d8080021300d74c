// Package age reads a moment in the past from a command line.
package age

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// Forms lists what a Flag accepts, for help.
const Forms = "an age such as 90d or 36h, a date, or an RFC 3339 time"

// A Flag is a moment, as the value of a flag.
type Flag struct{ Time time.Time }

// Set reads one of Forms. A date means its start, in local time.
func (f *Flag) Set(text string) error {
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		f.Time = time.Now().AddDate(0, 0, -int(days))
		return nil
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		f.Time = time.Now().Add(-age)
		return nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			f.Time = t
			return nil
		}
	}
	return errors.New("want " + Forms)
}

func (f *Flag) String() string {
	if f.Time.IsZero() {
		return ""
	}
	return f.Time.Format(time.RFC3339)
}

// Type names the value in help.
func (*Flag) Type() string { return "when" }
