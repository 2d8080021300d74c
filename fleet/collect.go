package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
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
	// Buffer is the size in bytes of a stream that has to be created, by default 1 GiB.
	Buffer int64

	// The callbacks may be nil, and are called one at a time. OnReady is called
	// whenever the collector has started to read the stream, and OnError gets
	// the failures that are retried.
	OnReady   func()
	OnAlarm   func(mirror.Alarm)
	OnWitness func(host string, c ledger.Checkpoint)
	OnError   func(error)
}

const (
	// A round is the messages that are at hand, which are handled side by side.
	roundMessages = 256
	roundWorkers  = 16 // most of their time is spent waiting for the disk
	// choreInterval is the time between saving the position, cosigning, and
	// looking for silent hosts.
	choreInterval = time.Second
)

// Collect mirrors and witnesses the enrolled hosts of a share until ctx ends.
// It rides out trouble with NATS, and returns an error for trouble with its disk.
func Collect(ctx context.Context, options CollectOptions) (err error) {
	c := &collector{CollectOptions: options, hosts: map[string]*host{}}
	c.Silence, c.Buffer = cmp.Or(c.Silence, 5*time.Minute), cmp.Or(c.Buffer, 1<<30)
	c.Share = cmp.Or(c.Share, Share{1, 1})
	if err := Init(c.Dir); err != nil {
		return err
	}
	if c.credentials, err = readCredentials(filepath.Join(c.Dir, credentialsFile)); err != nil {
		return err
	}
	if c.witness, err = readWitness(c.Dir); err != nil {
		return err
	}
	if c.position, err = lockPosition(c.Dir, c.Share); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	for problems := (complaints{report: c.OnError}); ; {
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
	CollectOptions
	credentials *credentials
	witness     note.Signer
	position    *position
	stream      jetstream.JetStream
	hosts       map[string]*host
	listed      time.Time // when the enrolled hosts were last listed
	callbacks   sync.Mutex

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
	if c.OnReady != nil {
		c.OnReady()
	}
	chores := time.NewTicker(choreInterval)
	defer chores.Stop()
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
		case <-chores.C:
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
		if !errors.Is(err, os.ErrNotExist) && c.OnError != nil {
			c.OnError(err)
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
			h.heard = h.heard.Add(choreInterval)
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
		c.stream.Conn().Close()
	}
	var work errgroup.Group
	work.SetLimit(roundWorkers)
	for _, h := range c.hosts {
		work.Go(h.close)
	}
	return errors.Join(work.Wait(), c.position.close())
}
