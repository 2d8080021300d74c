// Gate measures the pre-tool gate. Run it from the module's root:
//
//	go run ./eval/gate [-v] [-sessions DIR,...] [pairs] [honest] [latency] [real] [agents]
//
// With no name it runs the first three. It fails when a target is missed.
// real scores the transcripts in the folders that -sessions lists.
// agents needs root, and plays real agents against a scripted model.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
)

var (
	verbose     = flag.Bool("v", false, "print each honest call that is stopped")
	only        = flag.String("only", "", "play only the agents' trials whose names hold one of these `words`")
	sessionDirs = flag.String("sessions", "", "`folders` of real transcripts, with commas between them")
)

func main() {
	experiments := map[string]func(context.Context) error{
		"pairs": pairs, "honest": honest, "latency": latency, "real": realWork, "agents": agents,
	}
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"pairs", "honest", "latency"}
	}
	var failed error
	for _, name := range names {
		if run := experiments[name]; run == nil {
			failed = errors.Join(failed, fmt.Errorf("no experiment is named %q", name))
		} else {
			failed = errors.Join(failed, run(context.Background()))
		}
	}
	if failed != nil {
		fmt.Fprintln(os.Stderr, "gate:", failed)
		os.Exit(1)
	}
}
