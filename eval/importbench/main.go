// Importbench times "tracekit reconcile" on large Tetragon, auditd and tracekit
// logs, beside the time that jq needs only to parse the JSON ones.
//
// It makes each log by repeating one recorded Claude Code run, with new times,
// pids and ids, and repeats the run's transcripts to match.
//
//	go run ./eval/importbench -mb 1000
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"tracekit/eval/record"
)

var (
	recording = flag.String("recording", "testdata/recordings/claude-broad", "the recorded run to repeat")
	effects   = flag.String("effects", "", "repeat this `log` instead, with exact arguments: auditd's or tracekit's")
	home      = flag.String("home", "", "with -effects, the run's home `folder`")
	uid       = flag.Uint("uid", 0, "with -effects, the run's user")
	megabytes = flag.Int("mb", 100, "the size of each log")
	runs      = flag.Int("runs", 3, "how often to time each command; the median is shown")
	keep      = flag.String("keep", "", "leave the logs and homes in this `folder`")
	tracekit  = flag.String("tracekit", "bin/tracekit", "the `program` to time")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	scratch, err := os.MkdirTemp("", "importbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if *effects == "" {
		info, err := record.ReadInfo(*recording)
		if err != nil {
			return err
		}
		if err := record.Unpack(*recording, scratch); err != nil {
			return err
		}
		*effects, *home = filepath.Join(scratch, record.EffectsFile), filepath.Join(scratch, record.HomeDir)
		*uid = uint(info.UID)
	}
	seed, err := loadSeed(*effects, *home, uint32(*uid))
	if err != nil {
		return err
	}
	fmt.Printf("%-9s %-17s %8s %7s %8s\n", "log", "command", "seconds", "MB/s", "peak MiB")
	for _, f := range formats {
		dir := filepath.Join(scratch, f.name)
		if *keep != "" {
			dir = filepath.Join(*keep, f.name)
		}
		if err := seed.repeat(dir, f, int64(*megabytes)*1e6); err != nil {
			return err
		}
		if err := errors.Join(compare(f.name, dir), os.RemoveAll(filepath.Join(scratch, f.name))); err != nil {
			return err
		}
	}
	return nil
}

func compare(format, dir string) error {
	file := filepath.Join(dir, logName)
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	reconcile := []string{
		*tracekit, "reconcile", "--user", fmt.Sprint(*uid), "--effects", file, "--transcript", filepath.Join(dir, homeName),
	}
	for _, c := range []struct {
		name string
		argv []string
	}{
		{"jq empty", []string{"jq", "empty", file}},
		{"sensor import", []string{*tracekit, "sensor", "import", file}},
		{"reconcile", reconcile},
		{"reconcile --json", append(slices.Clip(reconcile), "--json")},
	} {
		if *runs == 0 || format == "auditd" && c.argv[0] == "jq" {
			continue
		}
		took, peak, err := measure(c.argv)
		if err != nil {
			return fmt.Errorf("%s on the %s log: %w", c.name, format, err)
		}
		fmt.Printf("%-9s %-17s %8.2f %7.0f %8d\n",
			format, c.name, took.Seconds(), float64(info.Size())/1e6/took.Seconds(), peak>>10)
	}
	return nil
}

// measure returns the median time and the highest memory, in KiB. It fails
// unless the command succeeds, so a false GAP cannot pass as a fast result.
func measure(argv []string) (median time.Duration, peak int64, err error) {
	var times []time.Duration
	for range *runs {
		cmd, began := exec.Command(argv[0], argv[1:]...), time.Now()
		if err := cmd.Run(); err != nil {
			return 0, 0, err
		}
		times, peak = append(times, time.Since(began)), max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	slices.Sort(times)
	return times[len(times)/2], peak, nil
}
