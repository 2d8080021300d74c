package main

import "testing"

func TestPairs(t *testing.T) {
	t.Chdir("../..")
	if err := pairs(t.Context()); err != nil {
		t.Error(err)
	}
}
