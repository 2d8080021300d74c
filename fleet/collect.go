package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/sync/errgroup"

	"tracekit/fleet/mirror"
	"tracekit/signer/ledger"
)

// CollectOptions say what to collect, and where to keep it.
type CollectOptions struct {
	// Dir is the fleet's directory.
	Dir string
	// Servers is a comma-separated list of host:port.
	Servers string
	// Share picks this collector's hosts; the zero Share is all of them.
	Share Share
	// Silence is how long a host may go unheard, by default five minutes.
	Silence time.Duration
	// Takeover is how long another share's collector may be gone before this one
	// stands in for it, by default a minute.
	Takeover time.Duration
	// Buffer is the size in bytes of a stream that has to be created, by default 1 GiB.
	Buffer int64

	// The callbacks may be nil, and are called one at a time. OnReady is called
	// whenever the collector has started to read the stream, and OnError gets
	// the failures that are retried.
	OnReady   func()
	OnAlarm   func(mirror.Alarm)
	OnWitness func(host string, c ledger.Checkpoint)
	// OnTakeover says that this collector has begun or ceased to stand in for another.
	OnTakeover func(share Share, begun bool)
	OnError    func(error)
}

const (
	// A round is the messages that are at hand, which are handled side by side.
	roundMessages = 256
	roundWorkers  = 16 // most of their time is spent waiting for the disk
	// upkeepInterval is the time between saving the position, cosigning, and
	// looking for silent hosts.
	upkeepInterval = time.Second
)

// Collect mirrors and witnesses the enrolled hosts of a share until ctx ends.
// It rides out trouble with NATS, and returns an error for trouble with its disk.
func Collect(ctx context.Context, options CollectOptions) (err error) {
	w := &witnesses{CollectOptions: options}
	w.Silence = cmp.Or(w.Silence, 5*time.Minute)
	w.Takeover = cmp.Or(w.Takeover, time.Minute)
	w.Buffer = cmp.Or(w.Buffer, 1<<30)
	w.Share = cmp.Or(w.Share, Share{1, 1})
	if err := Init(w.Dir); err != nil {
		return err
	}
	if w.credentials, err = readCredentials(filepath.Join(w.Dir, credentialsFile)); err != nil {
		return err
	}
	if w.witness, err = readWitness(w.Dir); err != nil {
		return err
	}
	owner, err := lockShare(w.Dir, "owner", w.Share)
	if err != nil {
		return err
	}
	defer owner.Close()
	work, ctx := errgroup.WithContext(ctx)
	work.Go(func() error { return w.collect(ctx, w.Share) })
	if w.Share.Of > 1 {
		work.Go(func() error { return w.deputize(ctx) })
	}
	return work.Wait()
}

// witnesses is what the collectors of one process have in common: that of its
// own share, and those of the shares that it has taken over.
type witnesses struct {
	CollectOptions
	credentials *credentials
	witness     note.Signer
	callbacks   sync.Mutex
}

func (w *witnesses) complain(err error) {
	if w.OnError != nil {
		w.callbacks.Lock()
		defer w.callbacks.Unlock()
		w.OnError(err)
	}
}

// collect works on one share, once no other collector in this folder does.
func (w *witnesses) collect(ctx context.Context, share Share) (err error) {
	c := &collector{witnesses: w, Share: share, hosts: map[string]*host{}}
	problems := complaints{report: w.complain}
	for {
		if c.position, err = lockPosition(c.Dir, share); !errors.Is(err, syscall.EWOULDBLOCK) {
			break
		}
		problems.add(err)
		if !pause(ctx, time.Second/2) {
			return nil
		}
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	for {
		err := c.read(ctx)
		if !errors.As(err, new(natsError)) {
			return err
		}
		if ctx.Err() == nil {
			problems.add(err)
		}
		if !pause(ctx, time.Second/2) {
			return nil
		}
	}
}

// A natsError may pass, so the collector tries again.
type natsError struct{ error }

type collector struct {
	*witnesses
	Share    Share
	position *position
	stream   jetstream.JetStream
	hosts    map[string]*host
	listed   time.Time // when the enrolled hosts were last listed

	// memory is nil unless the fleet is shared. recalled is what it held when
	// the collector began to read.
	memory   jetstream.KeyValue
	recalled map[string]ledger.Checkpoint

	// fresh is the first sequence number that no earlier run can have handled.
	fresh uint64
}

// read handles the stream's messages until something fails.
func (c *collector) read(ctx context.Context) error {
	source, err := c.subscribe(ctx)
	if err != nil {
		return natsError{err}
	}
	var receiving sync.WaitGroup
	defer receiving.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	context.AfterFunc(ctx, source.Stop)
	messages := make(chan message, roundMessages)
	receiving.Go(func() { stop(receive(ctx, source, messages)) })

	for _, h := range c.hosts {
		h.restart()
	}
	if c.OnReady != nil && c.Share == c.witnesses.Share {
		c.callbacks.Lock()
		c.OnReady()
		c.callbacks.Unlock()
	}
	upkeep := time.NewTicker(upkeepInterval)
	defer upkeep.Stop()
	for behind := false; err == nil; {
		select {
		case <-ctx.Done():
			return natsError{context.Cause(ctx)}
		case m := <-messages:
			round := []message{m}
			for range len(messages) {
				round = append(round, <-messages)
			}
			m = round[len(round)-1]
			behind = m.pending > 0 && time.Since(m.time) > c.Silence/4
			err = c.handle(round)
		case <-upkeep.C:
			// A host is not silent while its messages may be waiting, or cannot come.
			err = c.doChores(!behind && c.stream.Conn().IsConnected())
		}
	}
	return err
}

// handle gives each host its messages, in order.
func (c *collector) handle(round []message) error {
	byHost := map[*host][]message{}
	for _, m := range round {
		if at, ok := parseAddress(m.subject); ok {
			if h := c.host(at.host); h != nil && h.address == at {
				byHost[h] = append(byHost[h], m)
			}
		}
	}
	var work errgroup.Group
	work.SetLimit(roundWorkers)
	for h, messages := range byHost {
		work.Go(func() error { return h.handle(messages) })
	}
	if err := work.Wait(); err != nil {
		return err
	}
	c.position.Sequence = round[len(round)-1].sequence
	return nil
}

// host returns an enrolled host of this collector's share, or nil.
func (c *collector) host(name string) *host {
	if h := c.hosts[name]; h != nil || !validHost(name) || !c.Share.has(partitionOf(name)) {
		return h
	}
	key, err := ledger.ReadPublicKey(keyPath(c.Dir, name))
	if err != nil {
		if !errors.Is(err, os.ErrNotExist) {
			c.complain(err)
		}
		return nil
	}
	c.hosts[name] = newHost(c, name, key)
	return c.hosts[name]
}

func (c *collector) doChores(listening bool) error {
	if time.Since(c.listed) > c.Silence/10 {
		if err := c.listHosts(); err != nil {
			return err
		}
	}
	var work errgroup.Group
	work.SetLimit(roundWorkers)
	for _, h := range c.hosts {
		if !listening {
			h.heard = h.heard.Add(upkeepInterval)
		}
		if h.cosignDue() || h.silenceDue() {
			work.Go(h.doChores)
		}
	}
	return errors.Join(work.Wait(), c.position.save())
}

// listHosts notices hosts that were enrolled and never spoke, or were removed.
func (c *collector) listHosts() error {
	enrolled, err := mirror.Enrolled(c.Dir)
	if err != nil {
		return fmt.Errorf("cannot list the enrolled hosts: %w", err)
	}
	for name := range enrolled {
		c.host(name)
	}
	for name, h := range c.hosts {
		if enrolled[name] == "" {
			delete(c.hosts, name)
			err = errors.Join(err, h.close())
		}
	}
	c.listed = time.Now()
	return err
}

func (c *collector) close() error {
	if c.stream != nil {
		defer c.stream.Conn().Close() // after the last cosignatures
	}
	var work errgroup.Group
	work.SetLimit(roundWorkers)
	for _, h := range c.hosts {
		work.Go(h.close)
	}
	return errors.Join(work.Wait(), c.position.close())
}
