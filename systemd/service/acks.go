package service

import (
	"cmp"
	"context"
	"sync"
	"time"

	"tracekit/pipeline/live"
	"tracekit/pipeline/recovery"
	"tracekit/sensor/kernel"
	"tracekit/signer"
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
	watch   *live.Watch
	sensor  *kernel.Sensor
	signer  signer.Signer
	state   *stateFile
	metrics *metrics

	mu     sync.Mutex
	latest mark
	acked  int64
	// size is the ledger's, at the last ack.
	size int64
	// saved is the handover that is on disk.
	saved *handover

	some, many, stopped chan struct{}
	running             context.Context
	stop                context.CancelFunc
}

// A mark is how far the pipeline has come.
type mark struct {
	position kernel.Position
	effects  int64
	time     time.Time
	milestones
	// behind is set when the signer has refused records.
	behind bool
	// shutdown is for [State.Shutdown].
	shutdown bool
}

func (s *service) startAcks(w *live.Watch, source *kernel.Sensor, client signer.Signer, first milestones) *acks {
	a := &acks{
		watch: w, sensor: source, signer: client, state: s.state, metrics: &s.metrics,
		latest: mark{milestones: first}, size: first.newer.From,
		some: make(chan struct{}, 1), many: make(chan struct{}, 1), stopped: make(chan struct{}),
	}
	a.running, a.stop = context.WithCancel(context.Background())
	a.note(0)
	a.ack() // the start is on disk before the service is called ready
	go a.run()
	return a
}

// note is called on the pipeline's goroutine, after it has handled n more effects.
func (a *acks) note(n int) {
	behind := a.watch.Records.Behind()
	a.mu.Lock()
	m := &a.latest
	m.position, m.time, m.behind = a.sensor.Position(), a.sensor.Watermark(), behind
	m.effects += int64(n)
	if n == 0 && m.time.Sub(m.newer.Time) > recovery.MilestoneEvery && !behind {
		m.older, m.newer = m.newer, &handover{From: a.size, Milestone: a.watch.Handover.Milestone(a.sensor.Watermark())}
	}
	many := m.effects-a.acked >= ackAfter
	a.mu.Unlock()
	signal(a.some)
	if many {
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
		case <-a.running.Done():
			return
		case <-time.After(heartbeat):
			_ = a.watch.Do(a.running, func() { a.note(0) }) // a watch that is busy notes its progress anyway
			continue
		case <-a.some:
		}
		select {
		case <-a.running.Done():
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
	head, err := a.signer.Sync(ctx)
	durable := err == nil && !m.behind
	a.metrics.failing.Store(!durable)
	release := durable || m.behind || waiting >= ringShare
	if durable {
		state := State{Stored: m.time, Before: a.state.last.Stored, Shutdown: m.shutdown}
		err = cmp.Or(a.handOver(m.older), a.state.save(state))
	} else {
		state := a.state.last
		state.Failing, state.Unstored = true, state.Unstored || release
		err = a.state.write(state)
	}
	if err != nil {
		a.watch.Warn(err)
	}
	if release {
		a.sensor.Ack(m.position)
		a.mu.Lock()
		a.acked, a.size = m.effects, head.Size
		a.mu.Unlock()
	}
	return durable
}

func (a *acks) handOver(h *handover) (err error) {
	if h != a.saved {
		if err = a.state.saveHandover(h); err == nil {
			a.saved = h
		}
	}
	return err
}

// finish is called when the pipeline has closed, before the sensor does.
func (a *acks) finish() {
	a.stop()
	<-a.stopped
	if a.watch.Err() == nil {
		a.note(0)
		a.latest.older = &handover{Stopped: true, Milestone: a.watch.Handover.Milestone(a.sensor.Watermark())}
		a.latest.shutdown = a.watch.Engine.LivingCount() == 0 && lockedOut(a.watch.Config.Users)
		a.ack()
	}
}
