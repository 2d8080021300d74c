package age

import (
	"testing"
	"time"
)

func TestWhatPeopleType(t *testing.T) {
	now := time.Date(2026, 3, 4, 12, 30, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"TODAY": "03-04 00:00 to 03-04 23:59", "YESTERDAY": "03-03 00:00 to 03-03 23:59",
		"2026-03-01": "03-01 00:00 to 03-01 23:59", "2026-03-01 09:15": "03-01 09:15 to 03-01 09:15",
		"9:15": "03-04 09:15 to 03-04 09:15", "2026-03-01T09:15:00+01:00": "03-01 08:15 to 03-01 08:15",
		"2D": "03-02 12:30 to 03-02 12:30", "1W": "02-25 12:30 to 02-25 12:30", "1H30M": "03-04 11:00 to 03-04 11:00",
		"2 HOURS AGO": "03-04 10:30 to 03-04 10:30", "SOON": "", "-1H": "", "": "",
	} {
		const layout = "01-02 15:04"
		got := ""
		if f, ok := parse(text, now); ok {
			got = f.Time.UTC().Format(layout) + " to " + f.End().UTC().Format(layout)
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}
