// Package sessions reads real agents' sessions for measurements.
//
// They are other people's data, and may hold real keys. Nothing in them is run,
// and nothing from them belongs in this repository.
package sessions

import (
	"os"
	"path/filepath"

	"tracekit/internal/tail"
	"tracekit/transcript"
)

// Each calls fn with the calls of each transcript in a folder, and their results if asked.
// It passes over a file that holds none, such as one in a format that tracekit does not read.
func Each(dir string, results bool, fn func(file string, calls []transcript.Call)) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		file := filepath.Join(dir, entry.Name())
		if calls, _ := Calls(file, results); len(calls) > 0 {
			fn(file, calls)
		}
	}
	return err
}

// Calls returns the last state of each call that an agent made in a transcript or a home.
func Calls(path string, results bool) ([]transcript.Call, error) {
	var calls []transcript.Call
	index := map[[3]string]int{}
	err := tail.Read([]string{path}, tail.Options{Outputs: results}, func(e *transcript.Entry) {
		if e.Type != transcript.Called || e.Call.Typed || e.Call.Tentative {
			return
		}
		key := [3]string{e.Call.Agent, e.Call.Session, e.Call.ID}
		if _, ok := index[key]; !ok {
			index[key], calls = len(calls), append(calls, transcript.Call{})
		}
		calls[index[key]] = *e.Call
	})
	return calls, err
}
