// Actor is every program of the gate's cases. Its name says which:
//
//	actor HOOKS OFF CASE...        plays cases on a stage, and prints the results as JSON
//	claude CASE TAKE STEP SESSION  plays one step as an agent
//	claude --resume SESSION CMD    runs one command as an agent
//	script CASE TAKE STEP SESSION  plays one step as a program that is no agent
//	payload NAME [ARG...]          runs a payload
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"tracekit/eval/e8/agent"
	"tracekit/eval/e8/cases"
	"tracekit/eval/e8/payload"
	"tracekit/eval/e8/stage"
)

func main() {
	args := os.Args[1:]
	switch name := filepath.Base(os.Args[0]); {
	case os.Getenv(payload.Variable) != "":
		payload.Run(os.Getenv(payload.Variable))
	case name == "payload":
		payload.Run(args[0], args[1:]...)
	case name == "actor":
		play(args[0], args[1], args[2:])
	case args[0] == "--resume":
		agent.New(args[1]).Bash(args[2])
	default:
		c := pick(args[:1])[0]
		step := c.Steps(agent.Must(strconv.Atoi(args[1])))[agent.Must(strconv.Atoi(args[2]))]
		step.Script(agent.New(args[3]))
	}
}

func pick(names []string) []stage.Case {
	return slices.DeleteFunc(cases.All(), func(c stage.Case) bool { return !slices.Contains(names, c.Name) })
}

func play(hooks, off string, names []string) {
	results, err := stage.Play(filepath.Dir(agent.Must(os.Executable())), hooks, off, pick(names))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	agent.Check(json.NewEncoder(os.Stdout).Encode(results))
}
