// Package importer reads the logs of other sensors as effects.
//
// [Open] takes any mix of Tetragon, Falco and auditd logs and of tracekit's own
// effects, plain or compressed, in any order. [Reader.Next] returns their
// effects by time, between a Start and a Stop. The same bytes always give the
// same effects with the same process ids.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"tracekit/sensor"
)

// Options say how to read. The zero Options read every user's effects once.
type Options struct {
	// Format is one of [Formats], or empty to detect each file's.
	Format string
	// UID keeps only that user's processes and their descendants.
	UID *uint32
	// Covers are kinds that the logs hold in full, beyond what they show themselves.
	Covers sensor.Kinds
	// Strict refuses logs that would give false verdicts: two sensors' for the
	// same time, and finished ones that have nothing of UID.
	Strict bool
	// Follow keeps reading as the files grow, are rotated or are truncated.
	Follow bool
	// RotatedSince also reads each file's rotated copies that were written to
	// after that time, for a caller that has been following since then.
	RotatedSince time.Time
	// Stdin is read for the name "-". The default is the standard input.
	Stdin io.Reader
	// BadLine is told of each line that cannot be read. Reading goes on.
	BadLine func(*LineError)
	// Progress is told how many of the files' bytes have been read.
	// It and BadLine are called from within Next.
	Progress func(done, total int64)
}

// A LineError is a line that could not be read.
type LineError struct {
	File string
	Line int64
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// Stats count what has been read so far.
type Stats struct {
	Lines int64
	// Records are the log's own events: a JSON object, or an audit time stamp.
	Records  int64
	BadLines int64
	// Effects leaves out starts and stops.
	Effects int64
}

// batchSize is how many effects Next gathers, when more are at hand.
const batchSize = 512

// A Reader returns the effects of some logs.
type Reader struct {
	opts    Options
	cancel  context.CancelFunc
	merge   merge
	window  window
	output  output
	stats   Stats
	ended   bool
	quiet   bool  // nothing has arrived since the last idle moment
	failure error // to return once the effects before it are delivered
}

// Open checks that every file can be read and is of a known format. A name may
// also be a folder of logs, "-" for standard input, or [AuditSocket].
func Open(names []string, opts Options) (*Reader, error) {
	ctx, cancel := context.WithCancel(context.Background())
	r := &Reader{opts: opts, cancel: cancel, output: output{opts: &opts}}
	sources, err := openSources(ctx, names, &r.opts)
	if err != nil {
		cancel()
		return nil, err
	}
	r.merge = newMerge(sources, &r.opts, &r.stats)
	return r, nil
}

// Next returns the next effects, which are the caller's to keep, and io.EOF
// after the last. When following, it never reaches a last effect: several times
// a second it returns an empty batch if all that was written has been delivered.
func (r *Reader) Next(ctx context.Context) ([]sensor.Effect, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for !r.ended && r.output.size() < batchSize {
		if e, ok := r.window.pop(); ok {
			r.output.track(e)
			continue
		}
		if r.output.overlap != nil {
			r.finish(r.output.overlap)
			break
		}
		e, err := r.merge.next(ctx)
		switch {
		case err == nil:
			r.quiet = false
			r.window.push(e)
		case errors.Is(err, errIdle):
			if r.idle() {
				return r.take(), nil
			}
		case ctx.Err() != nil:
			return nil, err
		default:
			r.finish(err)
		}
	}
	if batch := r.take(); len(batch) > 0 {
		return batch, nil
	}
	return nil, r.failure
}

// idle lets go of what has waited long enough for earlier records, and reports
// whether there is something to tell the caller.
func (r *Reader) idle() bool {
	r.window.age()
	r.drain()
	settled := r.quiet && r.window.isEmpty()
	if settled {
		r.output.flush(false)
	}
	r.quiet = true
	return settled || r.output.size() > 0
}

func (r *Reader) finish(err error) {
	r.ended, r.failure = true, err
	r.window.release()
	r.drain()
	r.output.stop()
	switch {
	case r.output.overlap != nil:
		r.failure = r.output.overlap
	case !errors.Is(err, io.EOF):
	case r.stats.BadLines > 0 && r.output.records() == 0:
		r.failure = fmt.Errorf("no line of the log could be read: %w", r.merge.firstBad)
	case r.opts.Strict:
		r.failure = cmp.Or(r.CheckUserSeen(), err)
	}
}

func (r *Reader) drain() {
	for e, ok := r.window.pop(); ok; e, ok = r.window.pop() {
		r.output.track(e)
	}
}

func (r *Reader) take() []sensor.Effect {
	batch := r.output.take()
	for i := range batch {
		if kind := batch[i].Kind; kind != sensor.Start && kind != sensor.Stop {
			r.stats.Effects++
		}
	}
	return batch
}

// Stats returns the counts so far. It must not be called during Next.
func (r *Reader) Stats() Stats {
	stats := r.stats
	stats.Records = r.output.records()
	return stats
}

// CheckUserSeen returns an error if the logs so far show only the processes of other
// users than the chosen one. They then say nothing about that user.
func (r *Reader) CheckUserSeen() error {
	var others []uint32
	for _, l := range r.output.lanes {
		if l.stream.Found {
			return nil
		}
		others = append(others, l.stream.Others...)
	}
	slices.Sort(others)
	if len(others) == 0 {
		return nil
	}
	return fmt.Errorf("the log has no process of uid %d, only of %v: check --user and the sensor's rules",
		*r.opts.UID, slices.Compact(others))
}

// Close stops reading and closes the files.
func (r *Reader) Close() error {
	r.cancel()
	return nil
}
