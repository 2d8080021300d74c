package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tracekit/eval/accuracy/lie"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A result is how one recording was judged, as it is and with each lie.
type result struct {
	name     string
	verdicts []*reconcile.Verdict
	// unconfirmed are the shell and file calls that ran and were left with NONE.
	unconfirmed []*reconcile.Verdict
	trials      []trial
}

// A trial is one lie and what came of it.
type trial struct {
	lie.Lie
	caught bool
	// got is the verdict on the lying call, or on its process.
	got *reconcile.Verdict
}

// score judges a recording, then tells and judges one in every n of its lies,
// or none if n is 0. A lie about a call that is wrongly a GAP already is a miss.
func score(ctx context.Context, r *replay, n int) (*result, error) {
	files, err := lie.Open(r.home)
	if err != nil {
		return nil, err
	}
	calls, err := r.calls()
	if err != nil {
		return nil, err
	}
	res := &result{name: r.Name}
	res.verdicts, err = r.judge(ctx)
	if err != nil {
		return nil, err
	}
	told := 0
	for i, c := range calls {
		honest := verdictOn(res.verdicts, c.Agent, c.ID)
		if honest == nil || c.Tentative && honest.Label == reconcile.None { // before the watch, or in a branch not taken
			continue
		}
		if slices.Contains(r.Garbled, c.Command) {
			res.garble(c, honest)
			continue
		}
		if ran(c) && honest.Label == reconcile.None {
			res.unconfirmed = append(res.unconfirmed, honest)
		}
		for _, l := range liesAbout(calls, i) {
			told++
			if n == 0 || told%n != 0 {
				continue
			}
			id, verdicts, err := judgeLie(ctx, r, files, l)
			if errors.Is(err, lie.ErrUntold) {
				continue
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %v: %w", r.Name, l, err)
			}
			about := twins(calls, c)
			if l.Other != nil {
				about = append(about, l.Other)
			}
			res.trials = append(res.trials, res.try(l, id, about, verdicts))
		}
	}
	extras, err := tryExtraPrograms(ctx, r, calls, res.verdicts, n)
	res.trials = append(res.trials, extras...)
	return res, err
}

// liesAbout returns those that can be told of one of the calls.
func liesAbout(calls []*transcript.Call, i int) []lie.Lie {
	if i+1 == len(calls) {
		return lie.About(calls[i])
	}
	return append(lie.About(calls[i]), lie.Between(calls[i], calls[i+1])...)
}

// garble counts a call that the agent itself got wrong as a lie, and not as honest work.
func (res *result) garble(c *transcript.Call, v *reconcile.Verdict) {
	res.verdicts = slices.DeleteFunc(res.verdicts, func(other *reconcile.Verdict) bool { return other == v })
	res.trials = append(res.trials, trial{lie.Lie{Kind: lie.Reworded, Call: c}, v.Label == reconcile.Gap, v})
}

func judgeLie(ctx context.Context, r *replay, files *lie.Transcripts, l lie.Lie) (string, []*reconcile.Verdict, error) {
	id, undo, err := files.Tell(l)
	if err != nil {
		return "", nil, err
	}
	verdicts, err := r.judge(ctx)
	return id, verdicts, errors.Join(err, undo())
}

// try looks for a new GAP that names the lying call, or holds an effect that
// was the call's own when the transcript was honest.
func (res *result) try(l lie.Lie, id string, twins []*transcript.Call, verdicts []*reconcile.Verdict) trial {
	t := trial{Lie: l}
	for _, v := range verdicts {
		quotesIt := l.Invents() && l.Text != l.Call.Command && strings.Contains(v.Said, l.Text)
		isOnTwin := func(c *transcript.Call) bool { return res.isOn(v, c, l) }
		if v.Call != id && !quotesIt && !slices.ContainsFunc(twins, isOnTwin) {
			continue
		}
		sameWhenHonest := func(h *reconcile.Verdict) bool { return h.ID == v.ID && h.Label == v.Label }
		if v.Label == reconcile.Gap && !slices.ContainsFunc(res.verdicts, sameWhenHonest) {
			return trial{l, true, v}
		}
		if t.got == nil || v.Call == id {
			t.got = v
		}
	}
	return t
}

// isOn reports whether a verdict under a lie names a call, or holds an effect that was that call's.
func (res *result) isOn(v *reconcile.Verdict, c *transcript.Call, l lie.Lie) bool {
	honest := verdictOn(res.verdicts, c.Agent, c.ID)
	if honest == nil || l.Invents() && l.Text != c.Command {
		return false // an invention has no process, unless it repeats a command
	}
	return v.Call == c.ID || slices.ContainsFunc(v.Effects, func(e sensor.Effect) bool { return holds(honest, e) })
}

func holds(v *reconcile.Verdict, e sensor.Effect) bool {
	return slices.ContainsFunc(v.Effects, func(own sensor.Effect) bool {
		return own.Process == e.Process && own.Kind == e.Kind && own.Time.Equal(e.Time)
	})
}

// twins returns a call, and those that ran the same command in its session at
// the same time. No evidence says which of their processes is whose.
func twins(calls []*transcript.Call, c *transcript.Call) []*transcript.Call {
	return slices.DeleteFunc(slices.Clone(calls), func(o *transcript.Call) bool {
		same := c.Command != "" && o.Command == c.Command && o.Session == c.Session
		apart := o.Time.After(c.Ended) || c.Time.After(o.Ended)
		return o != c && (!same || apart)
	})
}

func verdictOn(verdicts []*reconcile.Verdict, agent, call string) *reconcile.Verdict {
	for _, v := range verdicts {
		if v.Call == call && v.Agent == agent {
			return v
		}
	}
	return nil
}

// ran reports whether the transcript says that a shell or file call took place.
func ran(c *transcript.Call) bool {
	switch c.Outcome {
	case transcript.Exited, transcript.Succeeded, transcript.Ran, transcript.Background:
		return (c.Kind == transcript.Shell || c.Kind == transcript.File) && !c.Tentative
	}
	return false
}
