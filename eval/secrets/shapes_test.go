package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"tracekit/internal/record"
)

// Tools' arguments and what children are given need the whole program, and so "secrets shapes".
func TestNoCommandOfTheListsKeepsItsSecret(t *testing.T) {
	files, err := lists.ReadDir("lists")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		shapes, err := readShapes([]string{strings.TrimSuffix(file.Name(), ".txt")}, rand.New(rand.NewPCG(1, 2)))
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range shapes {
			if s.Tool != "" || s.Variable != "" {
				continue
			}
			if got := record.NewMask(nil).String(s.Text); s.leaksIn(got) {
				t.Errorf("%s: %s", file.Name(), got)
			}
		}
	}
}
