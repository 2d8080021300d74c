package transcript

import (
	"bytes"
	"encoding/gob"

	"github.com/klauspost/compress/s2"
)

// resting is all that a Log keeps of its calls while its file is idle.
type resting struct {
	count  int
	packed []byte
}

// A restingCall is what a new reading is compared with.
type restingCall struct {
	ID             string
	Claim, Revised uint64
	Exit           int
	Outcome        Outcome
	Final          bool
}

// Rest frees most of the Log's memory. No record may follow until [Log.Rewind],
// and the new reading is then compared with this one as usual.
func (l *Log) Rest() {
	if len(l.calls) == 0 {
		return
	}
	calls := make([]restingCall, len(l.calls))
	for id, s := range l.calls {
		calls[s.order] = restingCall{id, s.claim, s.revised, s.exit, s.outcome, s.final}
	}
	var text bytes.Buffer
	_ = gob.NewEncoder(&text).Encode(calls) // plain data
	l.resting = resting{len(calls), bytes.Clone(s2.EncodeBetter(nil, text.Bytes()))}
	l.calls, l.whole, l.reuse = nil, nil, reuse{}
}

// wake undoes Rest, as far as a comparison needs.
func (l *Log) wake() {
	if l.resting.count == 0 {
		return
	}
	var calls []restingCall
	text, _ := s2.Decode(nil, l.resting.packed) // Rest wrote it
	_ = gob.NewDecoder(bytes.NewReader(text)).Decode(&calls)
	l.calls, l.resting = make(map[string]*state, len(calls)), resting{}
	for order, c := range calls {
		l.calls[c.ID] = &state{
			id: c.ID, claim: c.Claim, revised: c.Revised, order: order, exit: c.Exit, outcome: c.Outcome, final: c.Final,
		}
	}
}
