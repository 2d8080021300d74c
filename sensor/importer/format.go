package importer

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tracekit/sensor/audit"
	"tracekit/sensor/falco"
	"tracekit/sensor/internal/stream"
	"tracekit/sensor/tetragon"
)

var formats = []*stream.Format{&tetragon.Format, &audit.Format, &falco.Format, &effectsFormat}

// Formats returns the names of the formats.
func Formats() (names []string) {
	for _, f := range formats {
		names = append(names, f.Name)
	}
	return names
}

// formatNamed returns nil for no name.
func formatNamed(name string) (*stream.Format, error) {
	if name == "" {
		return nil, nil
	}
	i := slices.Index(Formats(), strings.ToLower(name))
	if i < 0 {
		return nil, fmt.Errorf("unknown format %q: use %s", name, strings.Join(Formats(), ", "))
	}
	return formats[i], nil
}

// sniff returns the format of the first line that surely has one, or nil.
func sniff(lines []line) *stream.Format {
	for _, l := range lines {
		for _, f := range formats {
			if text := f.Find(l.text); text != nil && f.Sniff(text) {
				return f
			}
		}
	}
	return nil
}

var errUnknownFormat = errors.New("not a Tetragon, Falco, auditd or tracekit log")

// nearMisses are the usual ways to get a log that cannot be read. Each is known
// by a line that holds all of its signs.
var nearMisses = []struct {
	signs []string
	cause string
}{
	{[]string{"type=", "msg=audit(", "/"}, "this looks like the output of `ausearch -i`, which loses the arguments; " +
		"use `ausearch --raw` or audit.log itself"},
	{[]string{"audit", ": SYSCALL arch="}, "the journal's copy of audit records has no serial numbers; use audit.log"},
	{[]string{"🚀 process"},
		"this looks like Tetragon's compact output; use `tetra getevents -o json` or the export file"},
	{[]string{": ", "evt_type=", "user="}, falcoText},
	{[]string{": Notice "}, falcoText},
	{[]string{": Warning "}, falcoText},
	{[]string{": Error "}, falcoText},
	{[]string{": Critical "}, falcoText},
	{[]string{": Informational "}, falcoText},
	{[]string{"Falco version"}, falcoText},
	{[]string{`"sessionId"`}, transcript},
	{[]string{`"session_meta"`}, transcript},
	{[]string{"}\r{"}, "its lines end in a carriage return alone, not in a newline"},
	{[]string{"LPKSHHRH"}, "this is a journal file; export it with `journalctl -o cat --all`"},
	{[]string{"\xfd7zXZ"}, "xz is not read; unpack it first"},
	{[]string{"BZh", "1AY&SY"}, "bzip2 is not read; unpack it first"},
}

const (
	falcoText  = "this looks like Falco's text output; set json_output: true"
	transcript = "this looks like an agent's transcript, not a sensor's log"
)

// refuse explains why the lines are of no known format.
func refuse(lines []line) error {
	if err := nearMiss(lines); err != nil {
		return fmt.Errorf("%w: %w", errUnknownFormat, err)
	}
	return errUnknownFormat
}

func nearMiss(lines []line) error {
	for _, l := range lines[:min(len(lines), 200)] {
		for _, miss := range nearMisses {
			if !slices.ContainsFunc(miss.signs, func(sign string) bool { return !bytes.Contains(l.text, []byte(sign)) }) {
				return fmt.Errorf("line %d: %s", l.number, miss.cause)
			}
		}
	}
	if lines[0].err != nil {
		return fmt.Errorf("line %d: %w", lines[0].number, lines[0].err)
	}
	return nil
}
