package service

import (
	"context"

	"tracekit/pipeline/correct"
	"tracekit/transcript"
)

// stopReason returns what answers the agents' stop hooks. While no watch is at
// work, every turn may end.
func (s *service) stopReason() func(context.Context, uint32, *transcript.HookEvent) string {
	corrector := new(correct.Corrector)
	return func(ctx context.Context, uid uint32, e *transcript.HookEvent) string {
		if !s.watches(uid) {
			return ""
		}
		return corrector.Reason(ctx, s.watch.Load(), uid, e)
	}
}
