package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"tracekit/reconcile/profile"
	"tracekit/report/scan"
)

func init() {
	measurements = append(measurements, measurement{name: "oversize", take: measureOversize})
}

// A refusal is a command that reads its standard input up to a limit. That is a pipe, so no size warns it.
type refusal struct {
	what, args string
	limitMiB   float64
	// The input is start, and then filler for ever.
	start, filler string
}

// endless repeats a text.
type endless string

func (e endless) Read(p []byte) (n int, err error) {
	for n < len(p) {
		n += copy(p[n:], e)
	}
	return n, nil
}

func measureOversize(b *bench) (rows []row, err error) {
	h, err := b.history(0)
	if err != nil {
		return nil, err
	}
	key := filepath.Join(h.dir, "key.pub")
	batch := "reconcile --effects " + os.DevNull + " --transcript " + os.DevNull
	for _, r := range []refusal{
		{"profile", batch + " --profile /dev/stdin", profile.MaxFile >> 20, "name: ", "x"},
		{"text to scan", "scan -", scan.MaxBytes >> 20, "", "The build finished with no warning.\n"},
		{"certificate", "verify /dev/stdin --key " + key, 512, `{"type":"certificate",`, " "},
	} {
		figure, err := r.measure(b)
		if err != nil {
			return rows, err
		}
		rows = append(rows, figure)
	}
	return rows, nil
}

func (r refusal) measure(b *bench) (row, error) {
	argv := append([]string{b.program}, strings.Fields(r.args)...)
	least, _, err1 := peakMiB(strings.NewReader(r.start), argv...)
	peak, printed, err2 := peakMiB(io.MultiReader(strings.NewReader(r.start), endless(r.filler)), argv...)
	if err := cmp.Or(err1, err2); err != nil {
		return row{}, err
	}
	limit := fmt.Sprintf("%.0f MiB", r.limitMiB)
	if !strings.Contains(printed, limit) {
		return row{}, fmt.Errorf("tracekit %s does not name its limit of %s: %s", r.args, limit, printed)
	}
	note := fmt.Sprintf("%.1f MiB, and %.1f for a tiny one", peak, least)
	work := "memory added to refuse an endless " + r.what
	return row{work, "its limit, " + limit, (peak - least) / r.limitMiB, 1, note}, nil
}
