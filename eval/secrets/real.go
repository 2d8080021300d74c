package main

import (
	"fmt"
	"regexp"
	"strings"

	"tracekit/internal/interval"
	"tracekit/internal/record"
	"tracekit/internal/redact"
	"tracekit/internal/tail"
	"tracekit/transcript"
)

var (
	bodyMask = regexp.MustCompile(`\[masked:\d+-bytes\]`)
	// maskedPlace is a mask with the words around it.
	maskedPlace = regexp.MustCompile(`.{0,50}\[masked\].{0,20}`)
)

// measureReal masks the distinct commands in folders of transcripts, each folder with one
// mask, as a long watch would. It lists where it masked, so that a reader can
// judge which of those were secrets. It never prints what it masked.
func measureReal(folders []string) error {
	var commands, masked, bodies int
	for _, folder := range folders {
		mask, seen := record.NewMask(nil).Uncut(), map[string]bool{}
		err := tail.Read([]string{folder}, tail.Options{}, func(e *transcript.Entry) {
			if e.Call == nil || e.Call.Kind != transcript.Shell || seen[e.Call.Command] {
				return
			}
			seen[strings.Clone(e.Call.Command)] = true
			commands++
			text := mask.String(e.Call.Command)
			if strings.Count(text, redact.Mark) > strings.Count(e.Call.Command, redact.Mark) {
				masked++
				fmt.Printf("%q\n", maskedPlace.FindString(text))
			}
			if bodyMask.MatchString(text) {
				bodies++
			}
		})
		if err != nil {
			return err
		}
	}
	fmt.Println("commands with a value masked, secret or not:", interval.Rate(masked, commands))
	fmt.Println("commands with a file's body or a prompt left out:", interval.Rate(bodies, commands))
	return nil
}
