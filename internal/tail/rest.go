package tail

import (
	"io"
	"time"
)

const (
	// keepAwake is how many of the transcripts that changed last never rest.
	keepAwake = 8
	// Any other rests once it has been idle for restAfter, and as long again for
	// each restBytes. So reading it again costs a small part of that time.
	restAfter = 5 * time.Second
	restBytes = 1 << 20
)

// restIdle frees the memory of the transcripts that are idle. Each is its own
// store: it is read again if it changes.
func (t *Tailer) restIdle(now time.Time) {
	for _, f := range t.active[:max(len(t.active)-keepAwake, 0)] {
		x, isText := f.reader.(*text)
		idle := now.Sub(time.Unix(0, f.stamp.ctime))
		longIdle := int64(idle/restAfter) > f.stamp.size/restBytes
		if isText && longIdle && !x.rested && !f.rereading && f.agent != nil {
			f.log.Rest()
			f.parser, x.rested = nil, true
		}
	}
}

// replay parses again, and in silence, the part of a rested file that was read before.
func (x *text) replay() error {
	old := *x
	*x = text{file: x.file}
	x.sum.SetSeed(old.sum.Seed())
	x.rewind()
	x.silent = true
	defer func() { x.silent = false }()
	x.t.in.Reset(io.NewSectionReader(x.fd, 0, old.offset))
	err := x.readLines(x.t.in, true)
	if err == nil && x.sum.Sum64() == old.sum.Sum64() { // else it changed just now, and the comparison will tell
		x.rereading = false
		x.log.Settle(false)
	}
	return err
}
