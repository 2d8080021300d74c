package judge

import (
	"fmt"
	"math"
	"time"

	"tracekit/guard/content"
	"tracekit/guard/policy"
	"tracekit/internal/catalog"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
	"tracekit/transcript"
)

// Try runs a policy over the ledger in dir, and gives fn the last verdict of
// each action with the findings that this policy gives it. It sees only what was
// stored: masked values, the reads that were watched, and the results that were
// flagged.
func Try(p *policy.Policy, profiles []*profile.Profile, dir string, fn func(*reconcile.Verdict) error) error {
	if err := checkUndamaged(dir); err != nil {
		return err
	}
	receipts := map[action]*content.Receipt{}
	err := ledger.Select(dir, session.IsTopic, func(stored ledger.Record) error {
		if recordType(stored.Data) != typeReceipt {
			return nil
		}
		return decode(stored.Data, typeReceipt, func(r *receiptRecord) error {
			receipts[action{session: r.Session, call: r.Call}] = r.Receipt
			return nil
		})
	})
	if err != nil {
		return err
	}

	// Each run has monitors of its own, and they post to one board. A ledger does
	// not say which effects were an agent's own, so an engine works that out again.
	records := record.NewWriter(nil)
	all := newBoard(p, records.Mask, nil)
	all.limit = math.MaxInt
	var j *Judge
	var engine *reconcile.Engine
	var users []record.User
	begin := func() {
		j = New(p, records, nil)
		j.board = all
		j.check = func(c *transcript.Call) *content.Receipt { return receipts[action{session: c.Session, call: c.ID}] }
		config := reconcile.Config{Profiles: profiles, Homes: map[uint32]string{}}
		for _, u := range users {
			j.matcher.AddHome(u.Home)
			config.Homes[u.UID] = u.Home
		}
		engine = reconcile.New(config)
	}
	begin()
	active := 0
	err = readAhead(dir, func(r *record.Record) {
		switch {
		case r.Start != nil:
			active++
		case r.Stop != nil:
			active = max(active-1, 0)
		case r.Config != nil && active <= 1:
			j.Close()
			users = r.Config.Users
			begin()
		case r.Config != nil:
			for _, u := range r.Config.Users {
				j.matcher.AddHome(u.Home)
			}
		case r.Call != nil:
			j.Entry(&transcript.Entry{Type: transcript.Called, Call: r.Call})
		case r.Effect != nil:
			if at := r.Effect.Time; at.Sub(j.now) > tryTick {
				engine.Tick(at.Add(-1))
				j.Tick(at.Add(-1))
			}
			place := engine.Effect(r.Effect)
			place.Root = r.Root
			j.Effect(r.Effect, place)
		}
	})
	j.Close()
	if err != nil {
		return err
	}
	return record.LastVerdicts(dir, "", func(v *reconcile.Verdict) error {
		v.Findings = []reconcile.Finding{}
		v.Findings = all.Findings(v)
		return fn(v)
	})
}

// readAhead gives fn each record that is no verdict, while it decodes the next ones.
func readAhead(dir string, fn func(*record.Record)) (err error) {
	records := make(chan *record.Record, 4096)
	send := record.Decoding(func(r *record.Record) error {
		r.Raw = nil // its buffer is about to be reused
		records <- r
		return nil
	})
	go func() {
		defer close(records)
		err = ledger.Read(dir, 0, func(stored ledger.Record) error {
			if recordType(stored.Data) == record.TypeVerdict {
				return nil
			}
			return send(stored)
		})
	}()
	for r := range records {
		fn(r)
	}
	return err
}

func checkUndamaged(dir string) error {
	c, err := catalog.Open(dir, catalog.Options{})
	if err != nil {
		return err
	}
	defer c.Close()
	if len(c.Damage) > 0 {
		return fmt.Errorf("the ledger does not verify: %v", c.Damage[0])
	}
	return nil
}

// tryTick is the step of a ledger's time.
const tryTick = 50 * time.Millisecond
