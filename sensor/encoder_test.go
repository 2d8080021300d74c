package sensor

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestEncoderAgreesWithAppendJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	steps := []time.Duration{0, 1, time.Microsecond, 100 * time.Millisecond, time.Second, -time.Hour, 1e5 * time.Hour}
	var encoder Encoder
	e := Effect{Kind: Write, Path: "/a"}
	for range 5000 {
		if got, want := encoder.Append(nil, &e), e.AppendJSON(nil); string(got) != string(want) {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
		e.Time = e.Time.Add(steps[random.IntN(len(steps))]).Truncate(steps[random.IntN(5)]).In(time.FixedZone("", 3600))
		e.UID, e.Process.PID, e.Parent.Start = random.Uint32N(2), random.Uint32N(2), random.Uint64N(2)
	}
}
