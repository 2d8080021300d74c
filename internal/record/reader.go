package record

import (
	"context"
	"fmt"
	"strings"

	"github.com/goccy/go-json"

	"tracekit/reconcile"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// Decode returns the meaning of a stored record.
func Decode(stored ledger.Record) (*Record, error) {
	r := &Record{Index: stored.Index, Raw: stored.Data}
	if err := json.Unmarshal(stored.Data, r); err != nil {
		return nil, fmt.Errorf("record %d: %w", stored.Index, err)
	}
	if r.Start != nil && r.Start.Format > Format {
		return nil, fmt.Errorf("record %d: a newer tracekit wrote format %d, and this one reads up to %d", stored.Index, r.Start.Format, Format)
	}
	return r, nil
}

// Decoding adapts fn to the readers of packages ledger and session.
func Decoding(fn func(*Record) error) func(ledger.Record) error {
	return func(stored ledger.Record) error {
		r, err := Decode(stored)
		if err != nil {
			return err
		}
		return fn(r)
	}
}

// Read gives fn every committed record of the ledger in dir, in order. Like the
// other readers it does not verify them, and stops at fn's first error.
func Read(dir string, fn func(*Record) error) error { return ledger.Read(dir, 0, Decoding(fn)) }

// Follow reads from the record at index from, and waits for more until ctx ends.
func Follow(ctx context.Context, dir string, from int64, fn func(*Record) error) error {
	return ledger.Follow(ctx, dir, from, Decoding(fn))
}

// ReadSession reads one session's calls, verdicts and effects.
func ReadSession(dir, id string, fn func(*Record) error) error {
	return session.Read(dir, id, Decoding(fn))
}

// ReadState reads the records of [StateTopic].
func ReadState(dir string, fn func(*Record) error) error {
	return ledger.Select(dir, func(topic string) bool { return topic == StateTopic }, Decoding(fn))
}

// ReadActions reads the calls, the verdicts and the records of [StateTopic],
// without the cost of reading the effects.
func ReadActions(dir string, fn func(*Record) error) error {
	return ledger.Select(dir, func(topic string) bool { return topic == StateTopic || session.IsTopic(topic) }, Decoding(fn))
}

// LastVerdicts gives fn the last verdict of each action, in the order in which
// those were stored, of the sessions whose ids start with prefix. It reads
// the ledger twice and keeps only the ids.
func LastVerdicts(dir, prefix string, fn func(*reconcile.Verdict) error) error {
	start := session.Topic(prefix)
	wanted := func(topic string) bool { return strings.HasPrefix(topic, start) }
	last := map[string]int64{}
	err := ledger.Select(dir, wanted, func(stored ledger.Record) error {
		var r struct{ Verdict *struct{ ID string } }
		if err := json.Unmarshal(stored.Data, &r); err != nil {
			return fmt.Errorf("record %d: %w", stored.Index, err)
		}
		if r.Verdict != nil {
			last[r.Verdict.ID] = stored.Index
		}
		return nil
	})
	if err != nil {
		return err
	}
	return ledger.Select(dir, wanted, Decoding(func(r *Record) error {
		if r.Verdict == nil || last[r.Verdict.ID] != r.Index {
			return nil
		}
		return fn(r.Verdict)
	}))
}
