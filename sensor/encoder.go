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
		text := appendTime(c.secondText[:0], `"time":`, time.Unix(second, 0))
		c.second, c.secondText = second, bytes.TrimSuffix(text, []byte(`Z"`))
	}
	if actor := e.actor(); actor != c.actor || c.actorText == nil {
		c.actor, c.actorText = actor, actor.append(c.actorText[:0])
	}
	b = append(e.appendKind(b), c.secondText...)
	if fraction := e.Time.Nanosecond(); fraction != 0 {
		point := len(b)
		b = strconv.AppendInt(b, int64(1e9+fraction), 10)
		b[point] = '.' // in place of the 1 that kept the leading zeros
		for b[len(b)-1] == '0' {
			b = b[:len(b)-1]
		}
	}
	b = append(b, `Z"`...)
	b = append(b, c.actorText...)
	return e.appendDetails(b)
}
