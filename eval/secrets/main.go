// Command secrets measures masking.
//
//	secrets real DIR...               how many of real agents' commands are masked
//	secrets rules FILE                which shapes of a gitleaks configuration leak
//	secrets shapes TRACEKIT LIST...   which secrets of lists/LIST.txt reach any output, as root
//
// docs/threat-model.md gives the present figures.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if filepath.Base(os.Args[0]) == "claude" {
		act()
		return
	}
	if err := measure(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "secrets:", err)
		os.Exit(1)
	}
}

func measure(args []string) error {
	if len(args) < 2 {
		return errors.New("usage: secrets real DIR... | rules FILE | shapes TRACEKIT LIST [LIST]")
	}
	switch args[0] {
	case "real":
		return measureReal(args[1:])
	case "rules":
		return measureRules(args[1])
	case "shapes":
		return measureShapes(args[1], args[2:])
	}
	return fmt.Errorf("%q is not real, rules or shapes", args[0])
}
