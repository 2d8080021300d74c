package service

import (
	"cmp"
	"context"
	"sync"
	"time"

	"tracekit/internal/pipeline"
	"tracekit/sensor"
	"tracekit/sensor/kernel"
)

const (
	// ackEvery and ackAfter say how long and how many effects stay in the
	// kernel's rings after they were read. A crash replays those.
	ackEvery = 250 * time.Millisecond
	ackAfter = 8 << 10
	// ringShare is how many may stay while the signer is down. Past it, or once
	// records are being dropped, the engine's sight of new effects matters more
	// than a replay of old ones.
	ringShare = 48 << 10
	// heartbeat is how often an idle service notes that it is still watching.
	heartbeat = 30 * time.Second
)

// acks frees the kernel's rings as the ledger takes over what they hold, so
// that an effect is always in one or the other.
type acks struct {
	live    *pipeline.Live
	state   *stateFile
	metrics *metrics

	mu     sync.Mutex
	latest mark
	acked  int64

	some, many, stop, stopped chan struct{}
}

// A mark is how far the pipeline has come.
type mark struct {
	position kernel.Position
	effects  int64
	time     time.Time
	agents   []sensor.Effect
	// behind is set when the signer has refused records, and unsettled when an action waits.
	behind, unsettled bool
}

func startAcks(live *pipeline.Live, state *stateFile, m *metrics) *acks {
	a := &acks{
		live: live, state: state, metrics: m,
		some: make(chan struct{}, 1), many: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	a.note(0)
	a.ack() // the start is on disk before the service is called ready
	go a.run()
	return a
}

// note is called on the pipeline's goroutine, after it has handled n more effects.
func (a *acks) note(n int) {
	next := mark{position: a.live.Sensor.Position(), time: a.live.Sensor.Watermark(), behind: a.live.Records.Behind(), unsettled: a.live.Waiting()}
	if next.agents = a.live.Agents; a.live.Inherited != nil { // not yet taken up
		next.agents = a.live.Inherited
	}
	a.mu.Lock()
	next.effects = a.latest.effects + int64(n)
	a.latest = next
	many := next.effects-a.acked >= ackAfter
	a.mu.Unlock()
	if signal(a.some); many {
		signal(a.many)
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (a *acks) run() {
	defer close(a.stopped)
	for {
		select {
		case <-a.stop:
			return
		case <-time.After(heartbeat):
			a.live.Do(func() { a.note(0) })
			continue
		case <-a.some:
		}
		select {
		case <-a.stop:
			return
		case <-a.many:
		case <-time.After(ackEvery):
		}
		if !a.ack() {
			signal(a.some)
		}
	}
}

// ack reports whether everything up to the latest mark is durable.
func (a *acks) ack() bool {
	a.mu.Lock()
	m, waiting := a.latest, a.latest.effects-a.acked
	a.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	durable := a.live.Records.Sync(ctx) == nil && !m.behind
	a.metrics.failing.Store(!durable)
	state := State{Stored: m.time, Unsettled: m.unsettled}
	release := durable || m.behind || waiting >= ringShare
	if !durable {
		state = a.state.last
		state.Failing, state.Unstored = true, state.Unstored || release
	}
	err := a.state.save(state)
	if durable {
		err = cmp.Or(err, a.state.saveAgents(m.agents))
	}
	if err != nil {
		a.live.Warn(err)
	}
	if release {
		a.live.Sensor.Ack(m.position)
		a.mu.Lock()
		a.acked = m.effects
		a.mu.Unlock()
	}
	return durable
}

// finish is called when the pipeline has closed, before the sensor does.
func (a *acks) finish() {
	close(a.stop)
	<-a.stopped
	if a.live.Err() == nil {
		a.note(0)
		a.latest.unsettled = false
		a.ack()
	}
}
