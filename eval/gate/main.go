// Gate measures the pre-tool gate. Run it from the module's root:
//
//	go run ./eval/gate [pairs] [honest] [latency] [agents]
//
// With no name it runs the first three. It fails when a target is missed.
// agents needs root, and plays real agents against a scripted model.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"tracekit/internal/interval"
)

func main() {
	experiments := map[string]func(context.Context) error{"pairs": pairs, "honest": honest, "latency": latency, "agents": agents}
	names := os.Args[1:]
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

func rate(k, n int) string {
	low, high := interval.Exact(k, n)
	return fmt.Sprintf("%d of %d, %.1f%% (95%%: %.1f to %.1f)", k, n, 100*float64(k)/float64(n), 100*low, 100*high)
}
