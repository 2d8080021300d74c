package transcript

import (
	"hash/maphash"
	"strings"
)

// maxMessage is how much of a message to the person is read.
const maxMessage = 1 << 20

// A draft is a message that ends the turn unless a call follows it.
type draft struct {
	entry  *Entry
	digest uint64
	// unique says that the digest tells this message from those of other files.
	unique bool
}

// Draft notes the top-level agent's latest message, in place of any earlier
// draft. A new call discards it. The id, if there is one, is the message's own,
// which its copies keep.
func (l *Log) Draft(id, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	d := draft{unique: id != "" || !l.Time.IsZero()}
	switch {
	case id != "":
		d.digest = maphash.String(seed, id)
	case d.unique:
		d.digest = maphash.String(seed, text) ^ maphash.Comparable(seed, l.Time.UnixNano())
	default:
		d.digest = maphash.String(seed, text) ^ maphash.Comparable(seed, l.Line)
	}
	statement := &Statement{Text: text[:min(len(text), maxMessage)]}
	d.entry = &Entry{Type: Spoke, Session: l.Session, Time: l.Time, Line: l.Line, Statement: statement}
	l.draft = d
}

// Drafting reports whether a draft is waiting.
func (l *Log) Drafting() bool { return l.draft.entry != nil }

// Discard drops the draft, which did not end a turn.
func (l *Log) Discard() { l.draft = draft{} }

// Speak emits the draft as a Spoke entry, unless it repeats an earlier one.
func (l *Log) Speak() {
	d := l.draft
	l.Discard()
	if d.entry == nil || l.spoken[d.digest] {
		return
	}
	if l.spoken == nil {
		l.spoken = map[uint64]bool{}
	}
	l.spoken[d.digest] = true
	if d.unique && l.Copied != nil && l.Copied(d.digest) {
		return
	}
	l.Emit(d.entry)
}

// Flush notes that the file ends here, so nothing more is waited for.
func (l *Log) Flush() {
	l.dropEarly(l.Line + 1)
	l.Speak()
}
