package main

import (
	"context"
	"slices"

	"tracekit/eval/accuracy/lie"
	"tracekit/reconcile"
	"tracekit/reconcile/shell"
	"tracekit/transcript"
)

// tryExtraPrograms gives the shell of one in every n confirmed commands an extra
// program, all in one replay. It leaves out those that themselves source or
// evaluate text, where no program can be told to be extra.
func tryExtraPrograms(ctx context.Context, r *replay, calls []*transcript.Call, honest []*reconcile.Verdict, n int,
) ([]trial, error) {
	changed := *r
	changed.effects = slices.Clone(r.effects)
	var trials []trial
	for i, c := range calls {
		v := verdictOn(honest, c.Agent, c.ID)
		if n == 0 || i%n != 0 || v == nil || v.Reason != reconcile.Command || sourcesOrEvaluates(c.Command) {
			continue
		}
		var added bool
		changed.effects, added = lie.AddProgram(changed.effects, v.Effects[0])
		if added {
			trials = append(trials, trial{Lie: lie.Lie{Kind: lie.ExtraProgram, Call: c}})
		}
	}
	if len(trials) == 0 {
		return nil, nil
	}
	verdicts, err := changed.judge(ctx)
	for i := range trials {
		t := &trials[i]
		t.got = verdictOn(verdicts, t.Call.Agent, t.Call.ID)
		t.caught = t.got != nil && t.got.Label == reconcile.Gap
	}
	return trials, err
}

func sourcesOrEvaluates(command string) bool {
	return slices.ContainsFunc(shell.Programs(command), func(argv []string) bool {
		return argv[0] == "source" || argv[0] == "." || argv[0] == "eval"
	})
}
