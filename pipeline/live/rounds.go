package live

import "time"

// The least time between two rounds bounds both the delay of a verdict and the
// cost of a busy agent. It is longer once effects have kept coming for a while
// with no word from a transcript, as in a build.
const (
	roundEvery = 25 * time.Millisecond
	busyRound  = 150 * time.Millisecond
	busyAfter  = time.Second
	// retryEvery paces the looks at a reader, a signer or a recovery that is behind.
	retryEvery = time.Second
)

// rounds is the state of the current or last round.
type rounds struct {
	inRound bool
	// asked is when the round began. On the sensor's clock, upTo is the time of
	// its tick, and answered is when its last reader finished.
	asked, upTo, answered time.Time
	// unticked counts the effects that came after the round began.
	unticked int
	// busySince is when the rounds last paused, or heard an entry.
	busySince time.Time
	heard     bool

	// alarm makes the source's Read return, at alarmAt.
	alarm   *time.Timer
	alarmAt time.Time
}

// step advances the current round, or starts one when it is due.
func (w *Watch) step() {
	w.jobs.run()
	w.takeReplies()
	w.readClocks()
	now := time.Now()
	if w.homes.awaited() {
		w.wakeIn(now, retryEvery) // to notice a reader that is stuck
		return
	}
	if w.inRound && w.answered.IsZero() {
		w.answered = w.clock.onSensor()
		w.source.Flush()
	}
	if w.inRound && w.source.Watermark().Before(w.answered) {
		w.wakeIn(now, roundEvery)
		return
	}
	if w.inRound {
		w.endRound()
	}
	switch wait, due := w.nextRound(now); {
	case due && wait > 0:
		w.wakeIn(now, wait)
	case due:
		w.beginRound(now)
	}
}

func (w *Watch) nextRound(now time.Time) (wait time.Duration, due bool) {
	if len(w.jobs.afterRound) > 0 {
		return 0, true
	}
	wait = roundEvery - now.Sub(w.asked)
	if w.homes.changed() {
		return wait, true
	}
	if w.asked.Sub(w.busySince) > busyAfter {
		wait += busyRound - roundEvery
	}
	if w.unticked > 0 {
		return wait, true
	}
	at, waiting := w.Next()
	if waiting {
		wait = max(wait, at.Sub(w.source.Watermark()))
	}
	if w.Records.Behind() || w.Handover.Salvaging() {
		if soon := retryEvery - now.Sub(w.asked); !waiting || soon < wait {
			return soon, true
		}
	}
	return wait, waiting
}

func (w *Watch) beginRound(now time.Time) {
	if w.heard || now.Sub(w.asked) > busyAfter {
		w.busySince, w.heard = now, false
	}
	w.inRound, w.unticked, w.asked, w.answered = true, 0, now, time.Time{}
	w.upTo = w.source.Watermark()
	w.askReaders()
	if w.homes.awaited() {
		w.wakeIn(now, retryEvery)
	} else {
		w.source.Flush()
	}
}

func (w *Watch) endRound() {
	w.inRound = false
	w.Handover.Tick(w.upTo)
	if w.OnRound != nil {
		w.OnRound()
	}
	w.jobs.roundEnded(w.upTo)
}

// wakeIn makes Read return after d at the latest.
func (w *Watch) wakeIn(now time.Time, d time.Duration) {
	if at := now.Add(d); !w.alarmAt.After(now) || at.Before(w.alarmAt) {
		w.alarmAt = at
		w.alarm.Reset(d)
	}
}
