// Package age reads a moment in the past from a command line.
package age

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Forms lists what a Flag accepts, for help.
const Forms = "an age such as 90d or 36h, today, yesterday, a date, or a time"

// A Flag is a moment, as the value of a flag.
type Flag struct {
	Time time.Time
	// day is set when it names a whole day, of which Time is the start.
	day bool
}

// Set reads one of Forms, in local time unless it says otherwise. A day means its start.
func (f *Flag) Set(text string) error {
	parsed, ok := parse(strings.ToUpper(strings.TrimSpace(text)), time.Now())
	if !ok {
		return errors.New("want " + Forms)
	}
	*f = parsed
	return nil
}

// End returns the last moment that the flag names: for a day, the end of that day.
func (f *Flag) End() time.Time {
	if f.day {
		return f.Time.AddDate(0, 0, 1).Add(-time.Microsecond)
	}
	return f.Time
}

var (
	inUnits = regexp.MustCompile(`^(\d{1,5}) ?(D|DAYS?|W|WEEKS?|HOURS?|MIN|MINS|MINUTES?)$`)
	layouts = []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02T15:04"}
)

func parse(text string, now time.Time) (f Flag, ok bool) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	switch text {
	case "NOW":
		return Flag{Time: now}, true
	case "TODAY":
		return Flag{today, true}, true
	case "YESTERDAY":
		return Flag{today.AddDate(0, 0, -1), true}, true
	}
	if t, ok := parseAge(strings.TrimSuffix(text, " AGO"), now); ok {
		return Flag{Time: t}, true
	}
	if t, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return Flag{t, true}, true
	}
	for _, layout := range layouts {
		for _, whole := range []string{text, today.Format(time.DateOnly) + " " + text} {
			if t, err := time.ParseInLocation(layout, whole, now.Location()); err == nil {
				return Flag{Time: t}, true
			}
		}
	}
	return Flag{}, false
}

func parseAge(text string, now time.Time) (time.Time, bool) {
	match := inUnits.FindStringSubmatch(text)
	if match == nil {
		age, err := time.ParseDuration(strings.ToLower(text))
		return now.Add(-age), err == nil && age >= 0
	}
	n, _ := strconv.Atoi(match[1]) // a few digits
	switch match[2][0] {
	case 'D':
		return now.AddDate(0, 0, -n), true
	case 'W':
		return now.AddDate(0, 0, -7*n), true
	case 'H':
		return now.Add(-time.Duration(n) * time.Hour), true
	}
	return now.Add(-time.Duration(n) * time.Minute), true
}

func (f *Flag) String() string {
	if f.Time.IsZero() {
		return ""
	}
	return f.Time.Format(time.RFC3339)
}

// Type names the value in help.
func (*Flag) Type() string { return "when" }
