package pipeline

import "tracekit/sensor"

// stir notes that an effect may need a word from its account's transcripts.
// One of another uid, as after sudo, could be any account's.
func (l *Live) stir(e *sensor.Effect) {
	if l.stirred != nil && l.stirred.spec.User.UID == e.UID {
		l.stirred.stirred = true
		return
	}
	for _, r := range l.readers {
		if r.spec.User.UID == e.UID {
			r.stirred, l.stirred = true, r
			return
		}
	}
	l.stirredAll = true
}

// askReaders leaves out the idle accounts, so that they add nothing to a round's
// cost. With no living agent and no effect since its last answer, whatever an
// account's transcripts gain can explain nothing that waits.
func (l *Live) askReaders() {
	for _, r := range l.readers {
		r.stirred = r.stirred || l.stirredAll
		if r.stirred || r.changed || l.census == nil || l.census.agents[r.spec.User.UID] > 0 {
			l.warn(r.ask(false))
		}
	}
	l.stirredAll = false
}
