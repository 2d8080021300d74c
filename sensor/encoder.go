package sensor

import (
	"bytes"
	"strconv"
	"time"
)

// An Encoder gives the text of [Effect.AppendJSON] for a stream of effects. It is
// quicker, since most share their second and their process with the one before.
// The zero Encoder is ready to use.
type Encoder struct {
	second                int64
	actor                 actor
	secondText, actorText []byte
}

// Append appends e as one JSON object.
func (c *Encoder) Append(b []byte, e *Effect) []byte {
	if second := e.Time.Unix(); second != c.second || c.secondText == nil {
		c.second, c.secondText = second, bytes.TrimSuffix(appendTime(c.secondText[:0], `"time":`, time.Unix(second, 0)), []byte(`Z"`))
	}
	if actor := e.actor(); actor != c.actor || c.actorText == nil {
		c.actor, c.actorText = actor, actor.append(c.actorText[:0])
	}
	b = append(e.appendKind(b), c.secondText...)
	if fraction, point := e.Time.Nanosecond(), len(b); fraction != 0 {
		b = bytes.TrimRight(strconv.AppendInt(b, int64(1e9+fraction), 10), "0")
		b[point] = '.' // in place of the 1 that kept the leading zeros
	}
	return e.appendDeed(append(append(b, `Z"`...), c.actorText...))
}
