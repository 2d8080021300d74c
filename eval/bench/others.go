package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
)

func init() { measurements = append(measurements, measurement{name: "others", take: measureOthers}) }

// measureOthers times the commands that have no target, on a small ledger and on a large one.
func measureOthers(b *bench) (rows []row, err error) {
	small, err1 := b.history(4_000)
	large, err2 := b.history(400_000)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	file := filepath.Join(b.disk, "report")
	for _, command := range [][2]string{
		{"report --json", ""}, {"report --ocsf", ""}, {"report --markdown", ""}, {"report --html", file},
		{"report --sarif", file}, {"report --junit", file}, {"sessions --full", ""}, {"policy test", ""},
		{"prune --dry-run --before", "90d"},
	} {
		args := command[0] + " " + command[1]
		little, err1 := compare("", "", 0, small.timer(args), small.verify)
		r, err2 := compare(command[0], "verify", 0, large.timer(args), large.verify)
		if err := cmp.Or(err1, err2); err != nil {
			return rows, err
		}
		r.note += ", and " + little.note + " at a hundredth of the size"
		rows = append(rows, r)
	}
	return rows, errors.Join(os.RemoveAll(small.dir), os.RemoveAll(large.dir))
}
