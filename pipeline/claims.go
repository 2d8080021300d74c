package pipeline

import (
	"fmt"

	"tracekit/claim"
	"tracekit/internal/record"
	"tracekit/pipeline/seen"
	"tracekit/reconcile"
	"tracekit/transcript"
)

func (p *Pipeline) newChecker() *claim.Checker {
	config := claim.Config{
		Engine: p.Engine, Live: p.Live, SeveralUsers: len(p.Config.Users) > 1, OnVerdict: p.Publish,
	}
	for _, profile := range p.Profiles {
		config.Runners = append(config.Runners, profile.Runners...)
	}
	return claim.New(config)
}

// checkEntry gives the checker an entry, and stores what a message claims. With
// claims off it still gets the calls, to say which of them hid a failure.
func (p *Pipeline) checkEntry(e *transcript.Entry) {
	if e.Statement != nil && p.Config.NoClaims {
		return
	}
	if e.Statement != nil && !e.Backlog {
		p.later(func() { p.storeStatement(e) })
	}
	p.Claims.Entry(e)
}

func (p *Pipeline) storeStatement(e *transcript.Entry) {
	s := record.Statement{
		Agent: e.Agent, Session: e.Session, UID: e.UID, Time: e.Time, File: e.File, Line: e.Line,
		Statement: *e.Statement,
	}
	key := statementKey(&s)
	again := p.Stored.Has(key)
	p.Stored.Add(key)
	if !again {
		p.fail(p.Records.Statement(s))
	}
}

func statementKey(s *record.Statement) seen.Key {
	return seen.Text(fmt.Sprintln("statement", s.Agent, s.Session, s.Line, s.Time.UnixNano()))
}

// Totals counts the actions and claims that have been judged.
func (p *Pipeline) Totals() reconcile.Totals {
	totals, claims := p.Engine.Totals(), p.Claims.Totals()
	totals.Confirmed += claims.Confirmed
	totals.Gap += claims.Gap
	totals.Unevaluable += claims.Unevaluable
	return totals
}
