package main

import (
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// seconds returns the time that a command takes.
func seconds(argv ...string) (float64, error) {
	began := time.Now()
	if err := exec.Command(argv[0], argv[1:]...).Run(); err != nil {
		return 0, fmt.Errorf("%s: %w", strings.Join(argv, " "), err)
	}
	return time.Since(began).Seconds(), nil
}

// peakMiB returns the memory that a command takes and what it prints, whatever its exit status.
func peakMiB(stdin io.Reader, argv ...string) (mib float64, printed string, err error) {
	// A child's own figure would count this process's memory, which it shares until its exec.
	command := exec.Command("/usr/bin/time", append([]string{"-f", "%M"}, argv...)...)
	command.Stdin = stdin
	out, err := command.CombinedOutput()
	words := strings.Fields(string(out))
	if len(words) == 0 {
		return 0, "", err
	}
	kib, err := strconv.ParseFloat(words[len(words)-1], 64)
	return kib / 1024, string(out), err
}

// compare returns the median ratio of two times, taken in turn.
func compare(work, against string, target float64, ours, theirs func() (float64, error)) (row, error) {
	var ratios, times []float64
	for range *pairs {
		a, err1 := ours()
		b, err2 := theirs()
		if err := cmp.Or(err1, err2); err != nil {
			return row{}, err
		}
		ratios, times = append(ratios, a/b), append(times, a)
	}
	return row{work, against, median(ratios), target, fmt.Sprintf("%.0f ms", 1000*median(times))}, nil
}
