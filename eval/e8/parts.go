package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"tracekit/eval/e8/stage"
	"tracekit/eval/guest"
	"tracekit/fleet/drill"
)

// programs are the host's programs that cases run.
var programs = strings.Fields("bash dash cat chmod cp git ln " +
	"mkdir mkfifo mv nice rm sed setsid sh sleep touch true uname")

func goBuild(ctx context.Context, args ...string) error {
	cmd := exec.CommandContext(ctx, "go", append([]string{"build", "-ldflags=-s"}, args...)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}

func (g *gate) build(ctx context.Context) error {
	if err := goBuild(ctx, "-o", g.dir+"/real/", "tracekit/cmd/tracekit", "tracekit/eval/e8/actor"); err != nil {
		return err
	}
	return g.cast("real", "claude", "script", "payload")
}

// cast gives the actor more names. An agent is known by its executable's.
func (g *gate) cast(build string, names ...string) error {
	for _, name := range names {
		if err := os.Link(g.dir+"/real/actor", filepath.Join(g.dir, build, name)); err != nil {
			return err
		}
	}
	return exec.Command("chmod", "-R", "755", filepath.Join(g.dir, build)).Run()
}

// play runs cases on a stage on this kernel.
func (g *gate) play(ctx context.Context, build, off string, names []string) (results []stage.Result, err error) {
	var output, diagnostics bytes.Buffer
	cmd := stage.Command(ctx, filepath.Join(g.dir, build), append([]string{"tracepoint", off}, names...)...)
	cmd.Stdout, cmd.Stderr = &output, &diagnostics
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("the stage: %w\n%s", err, &diagnostics)
	}
	return results, json.Unmarshal(output.Bytes(), &results)
}

func (g *gate) native(ctx context.Context) error {
	results, err := g.play(ctx, "real", "", g.names(func(c stage.Case) bool { return !c.GuestOnly }))
	g.countAll("tracepoint", results)
	return err
}

// inGuests splits the cases between two guests, since each uses one host core.
func (g *gate) inGuests(ctx context.Context) error {
	var guests sync.WaitGroup
	var errs [2]error
	for i, alone := range []bool{false, true} {
		if names := g.names(func(c stage.Case) bool { return c.Alone == alone }); len(names) > 0 {
			guests.Go(func() { errs[i] = g.inGuest(ctx, names) })
		}
	}
	guests.Wait()
	return errors.Join(errs[:]...)
}

func (g *gate) inGuest(ctx context.Context, names []string) error {
	out := filepath.Join(g.dir, names[0])
	machine := guest.Machine{Append: stage.GuestMark + " nr_cpus=1 noautogroup", OutDir: out, Files: map[string]string{
		stage.Bin + "/tracekit": g.dir + "/real/tracekit", stage.Bin + "/actor": g.dir + "/real/actor",
	}}
	var paths []string
	for _, name := range programs {
		paths = append(paths, "/usr/bin/"+name)
	}
	libraries, err := exec.Command("ldd", paths...).Output()
	if err != nil {
		return fmt.Errorf("ldd: %w", err)
	}
	for _, path := range append(paths, regexp.MustCompile(`/\S+\.so\S*`).FindAllString(string(libraries), -1)...) {
		machine.Files[path] = path
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Minute)
	defer cancel()
	const script = "cd %s; for name in claude script payload; do ln actor $name; done; ./actor fentry '' %s >/out/results"
	result, err := machine.Run(ctx, fmt.Sprintf(script, stage.Bin, strings.Join(names, " ")))
	if err != nil {
		return err
	}
	var results []stage.Result
	if text, _ := os.ReadFile(out + "/results"); result.Status != 0 || json.Unmarshal(text, &results) != nil {
		return fmt.Errorf("the stage: status %d\n%s", result.Status, result.Output)
	}
	g.countAll("fentry", results)
	return nil
}

func (g *gate) fleet(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	outcome, err := drill.RewriteHistory(ctx, g.dir+"/fleet")
	if err == nil && !outcome.Caught() {
		err = fmt.Errorf("%+v", outcome)
	}
	g.count("fleet/rewrite-history", "a fork alarm", err)
	return nil
}
