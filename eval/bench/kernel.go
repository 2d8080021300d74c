package main

import (
	"fmt"
	"os/exec"
	"slices"
	"time"
)

func init() {
	measurements = append(measurements,
		measurement{name: "file", take: (*bench).fileStorm},
		storming("read", 200_000, "read-only opens", 1.25),
		storming("unwatched", 40_000, "another uid's file storm", 1.10),
		measurement{name: "search", take: (*bench).search},
		storming("connect", 20_000, "connect storm", 0),
		storming("exec", 1000, "exec storm", 0),
		measurement{name: "build", take: (*bench).build, optional: true},
		measurement{name: "flood", take: (*bench).flood, optional: true},
		measurement{name: "idle", take: (*bench).idle, optional: true},
	)
}

// A sample holds what each round of one workload gave under one tracer.
type sample struct {
	// plain and traced are the workload's seconds, and cpu the tracer's own.
	plain, traced, cpu []float64
	last               usage
}

func (s *sample) ratios() (ratios []float64) {
	for i := range s.plain {
		ratios = append(ratios, s.traced[i]/s.plain[i])
	}
	return ratios
}

func (s *sample) ratio() float64 { return median(s.ratios()) }

func (s *sample) added() float64 { return s.ratio() - 1 }

func (s *sample) row(work string, target float64) row {
	note := fmt.Sprintf("%.2f to %.2f in %d pairs of %.2f s", slices.Min(s.ratios()), slices.Max(s.ratios()),
		len(s.plain), median(s.plain))
	return row{work, "untraced", s.ratio(), target, note}
}

// compare runs a workload under each tracer in turn, each time beside a plain
// run. The order within a pair alternates, so that drift cancels.
func (b *bench) compare(w workload, tracers ...tracer) ([]sample, error) {
	samples := make([]sample, len(tracers))
	for round := range *pairs {
		for i, t := range tracers {
			if err := b.pair(w, t, round%2 == 0, &samples[i]); err != nil {
				return nil, fmt.Errorf("under %s: %w", t.name, err)
			}
		}
	}
	return samples, nil
}

func (b *bench) pair(w workload, t tracer, plainFirst bool, s *sample) (err error) {
	var plain, traced time.Duration
	for _, isPlain := range []bool{plainFirst, !plainFirst} {
		if isPlain {
			plain, err = w.run(b)
		} else {
			s.last, err = b.under(t, func() (err error) {
				traced, err = w.run(b)
				return err
			})
		}
		if err != nil {
			return err
		}
	}
	s.plain, s.traced = append(s.plain, plain.Seconds()), append(s.traced, traced.Seconds())
	s.cpu = append(s.cpu, s.last.cpu.Seconds())
	return nil
}

// storming measures a storm, and the floor under it.
func storming(name string, count float64, work string, target float64) measurement {
	take := func(b *bench) ([]row, error) { return b.aboveFloor(sized(name, count), work, target) }
	return measurement{name: name, take: take, optional: target == 0}
}

func (b *bench) aboveFloor(w workload, work string, target float64) ([]row, error) {
	samples, err := b.compare(w, tracekit(""), emptyPrograms(""))
	if err != nil {
		return nil, err
	}
	return append([]row{samples[0].row(work, target)}, floorRows(&samples[0], &samples[1], target)...), nil
}

// floorRows shows what empty programs cost. No sensor can meet a target that they miss,
// so then tracekit may add a third more time than they do.
func floorRows(ours, floor *sample, target float64) []row {
	added := row{work: "  time added", against: "empty programs'", ratio: ours.added() / floor.added()}
	switch {
	case target == 0:
	case floor.ratio() > target:
		added.target, added.note = 4.0/3, fmt.Sprintf("the floor is above %.3g, so this target takes its place", target)
	default:
		added.note = fmt.Sprintf("the floor is within %.3g, so that target stands", target)
	}
	return []row{floor.row("  under empty programs", 0), added}
}

func (b *bench) fileStorm() ([]row, error) {
	tracers := []tracer{tracekit(""), emptyPrograms("")}
	if _, err := exec.LookPath("bpftrace"); err == nil {
		tracers = append(tracers, bpftrace())
	}
	samples, err := b.compare(sized("file", 40_000), tracers...)
	if err != nil {
		return nil, err
	}
	ours, floor := &samples[0], &samples[1]
	rows := []row{ours.row("file storm", 0)}
	if len(samples) < 3 {
		rows = append(rows, floorRows(ours, floor, 0)...)
		return rows, fmt.Errorf("its targets are set by bpftrace: %w", exec.ErrNotFound)
	}
	const share = 1.0 / 6
	peer := &samples[2]
	rows = append(rows, floorRows(ours, floor, 1+share*peer.added())...)
	cpu := fmt.Sprintf("%.2f s and %.2f s; peak RSS %.0f and %.0f MiB",
		median(ours.cpu), median(peer.cpu), ours.last.rssMiB, peer.last.rssMiB)
	return append(rows,
		peer.row("  under bpftrace", 0),
		row{"time added to a file storm", "bpftrace's", ours.added() / peer.added(), share, ""},
		row{"own CPU in a file storm", "bpftrace's", median(ours.cpu) / median(peer.cpu), 0.4, cpu},
	), nil
}

// search reads a big tree as an agent does.
func (b *bench) search() (rows []row, err error) {
	for _, name := range []string{"rg", "find"} {
		w := workload{name: name}
		if _, err := w.run(b); err != nil { // which also fills the caches
			return rows, err
		}
		more, err := b.aboveFloor(w, name+" over /usr", 1.08)
		if err != nil {
			return rows, err
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

func (b *bench) build() ([]row, error) {
	samples, err := b.compare(workload{name: "build"}, tracekit(""))
	if err != nil {
		return nil, err
	}
	return []row{samples[0].row("go build net/http", 0)}, nil
}
