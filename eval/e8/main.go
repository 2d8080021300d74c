// E8 is the insider-attack gate. It has unprivileged users attack a signer and a
// service that it starts itself, and fails unless each attack gets the verdict
// that its case states and each honest twin stays clean. It needs root.
//
// The cases run in private namespaces with tracepoint hooks, and in QEMU guests
// with fentry hooks. Then a test build leaves out one defence after another,
// and the cases that rest on it must then fail.
//
//	go run ./eval/e8
//	go run ./eval/e8 -parts tracepoint -run 'hook|snapshot'
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"tracekit/eval/e8/cases"
	"tracekit/eval/e8/stage"
)

func main() {
	parts := flag.String("parts", "tracepoint,fentry,fleet,off", "the parts of the gate to run")
	pattern := flag.String("run", "", "run only the cases that match this `REGEXP`")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var g gate
	if err := g.run(ctx, strings.Split(*parts, ","), *pattern); err != nil {
		g.count("gate", "", err)
	}
	stop()
	fmt.Printf("%d passed, %d failed\n", g.passed, g.failed)
	if g.failed > 0 || g.passed == 0 {
		os.Exit(1)
	}
}

type gate struct {
	// dir holds the builds.
	dir   string
	cases []stage.Case

	mu             sync.Mutex
	passed, failed int
}

func (g *gate) run(ctx context.Context, names []string, pattern string) error {
	parts := map[string]func(context.Context) error{"tracepoint": g.native, "fentry": g.inGuests, "fleet": g.fleet,
		"off": g.withoutDefences}
	picked, err := regexp.Compile(pattern)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(names, func(name string) bool { return parts[name] == nil }):
		return errors.New("the parts are tracepoint, fentry, fleet and off")
	case os.Geteuid() != 0:
		return errors.New("it needs root, to make namespaces and to load the sensor")
	}
	g.cases = slices.DeleteFunc(cases.All(), func(c stage.Case) bool { return !picked.MatchString(c.Name) })
	if g.dir, err = os.MkdirTemp("", "tracekit-e8-"); err != nil {
		return err
	}
	defer os.RemoveAll(g.dir)
	if err := g.build(ctx); err != nil {
		return err
	}
	var running sync.WaitGroup
	for _, name := range names {
		running.Go(func() {
			start := time.Now()
			if err := parts[name](ctx); err != nil {
				g.count(name, "", err)
			}
			fmt.Fprintf(os.Stderr, "%s took %.0f s\n", name, time.Since(start).Seconds())
		})
	}
	running.Wait()
	return nil
}

// count prints one check, which has passed if there is no failure.
func (g *gate) count(name, expected string, failure error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if failure == nil {
		g.passed++
		fmt.Printf("ok    %-44s %s\n", name, expected)
	} else {
		g.failed++
		fmt.Printf("FAIL  %-44s %s\n      %s\n", name, expected,
			strings.ReplaceAll(strings.TrimSpace(failure.Error()), "\n", "\n      "))
	}
}

func (g *gate) countAll(hooks string, results []stage.Result) {
	for _, r := range results {
		var failure error
		if r.Breach+r.Fault != "" {
			failure = errors.New(r.Breach + "\n" + r.Fault)
		}
		g.count(hooks+"/"+r.Name, r.Want, failure)
	}
}

// names returns the names of the picked cases that keep accepts.
func (g *gate) names(keep func(stage.Case) bool) (names []string) {
	for _, c := range g.cases {
		if keep(c) {
			names = append(names, c.Name)
		}
	}
	return names
}
