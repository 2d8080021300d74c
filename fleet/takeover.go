package fleet

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"tracekit/signer/ledger"
)

// Collectors that share a fleet meet in two of JetStream's key-value buckets.
// The one of leases says who is alive and who stands in for whom. The one of
// checkpoints is the witness's memory, for a collector with no mirror of a host.
// Nothing rests on a lease being exclusive: two collectors would both verify.

// bucket opens or creates one. Its name is secret, so that no host can have the
// server send a reply into it.
func (c *credentials) bucket(
	ctx context.Context, stream jetstream.JetStream, purpose string, life time.Duration,
) (jetstream.KeyValue, error) {
	mac := hmac.New(sha256.New, c.seed)
	mac.Write([]byte(purpose))
	name := fmt.Sprintf("%s_%x", purpose, mac.Sum(nil)[:16])
	bucket, err := stream.KeyValue(ctx, name)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		config := jetstream.KeyValueConfig{Bucket: name, TTL: life, Replicas: replicas(stream)}
		bucket, err = stream.CreateKeyValue(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the collectors' %s: %w", purpose, err)
	}
	return bucket, nil
}

// recall learns what any collector has cosigned for this share's hosts.
func (c *collector) recall(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, 10*requestTimeout)
	defer cancel()
	opening, opened := context.WithTimeout(ctx, requestTimeout)
	defer opened()
	if c.memory, err = c.credentials.bucket(opening, c.stream, "checkpoints", 0); err != nil {
		return err
	}
	watcher, err := c.memory.WatchFiltered(ctx, c.Share.patterns("%d.*"), jetstream.IgnoreDeletes())
	if err != nil {
		return fmt.Errorf("cannot read the collectors' checkpoints: %w", err)
	}
	defer watcher.Stop() //nolint:errcheck // it ends with ctx too
	for c.recalled = map[string]ledger.Checkpoint{}; ; {
		select {
		case <-ctx.Done():
			return fmt.Errorf("cannot read the collectors' checkpoints: %w", ctx.Err())
		case entry, open := <-watcher.Updates():
			if !open {
				return errors.New("cannot read the collectors' checkpoints")
			} else if entry == nil {
				return nil
			}
			if checkpoint, err := ledger.ParseCheckpoint(entry.Value()); err == nil {
				c.recalled[entry.Key()] = checkpoint
			}
		}
	}
}

// remember tells the other collectors of a cosigned checkpoint. It does not wait:
// if this is lost they hold the host to an earlier one.
func (c *collector) remember(at address, head ledger.Checkpoint) {
	if c.memory != nil {
		_ = c.stream.Conn().Publish("$KV."+c.memory.Bucket()+"."+at.key(), head.Note)
	}
}

// A deputy shows that its collector is alive, and stands in for those that are not.
type deputy struct {
	*witnesses
	stream jetstream.JetStream
	leases jetstream.KeyValue
	others map[Share]*post
	failed chan error
	// pace is the time between two beats.
	pace time.Duration
}

// A post is another collector's share.
type post struct {
	// missed counts the beats in a row at which its collector was not there.
	missed int
	// stop is set while this collector stands in, under the lease's revision.
	stop     func()
	revision uint64
}

const (
	// leaseBeats is how many beats a lease lasts, and absentBeats how many more
	// pass before a takeover. Together they are [CollectOptions.Takeover].
	leaseBeats, absentBeats = 6, 6
)

// deputize works until ctx ends, or until it has trouble with its disk.
func (w *witnesses) deputize(ctx context.Context) error {
	d := &deputy{
		witnesses: w, others: map[Share]*post{}, failed: make(chan error, partitions),
		pace: w.Takeover / (leaseBeats + absentBeats),
	}
	for n := range w.Share.Of {
		if n+1 != w.Share.N {
			d.others[Share{n + 1, w.Share.Of}] = &post{}
		}
	}
	defer func() {
		for _, p := range d.others {
			p.leave()
		}
		if d.stream != nil {
			d.stream.Conn().Close()
		}
	}()
	for problems := (complaints{report: w.complain}); ; {
		if err := d.beat(ctx); err != nil && ctx.Err() == nil {
			d.leases = nil // it may have gone with the servers' data
			problems.add(err)
		}
		select {
		case <-ctx.Done():
			return nil
		case err := <-d.failed:
			return err
		case <-time.After(d.pace):
		}
	}
}

func (d *deputy) beat(ctx context.Context) (err error) {
	asking, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if d.stream == nil {
		if d.stream, err = d.credentials.connect(d.Servers); err != nil {
			return err
		}
	}
	if d.leases == nil {
		if d.leases, err = d.credentials.bucket(asking, d.stream, "leases", leaseBeats*d.pace); err != nil {
			return err
		}
		status, err := d.leases.Status(asking)
		if err != nil {
			return err
		}
		d.pace = min(d.pace, status.TTL()/leaseBeats) // another collector may have made the bucket
	}
	if _, err := d.leases.Put(asking, "owner."+d.Share.name(), nil); err != nil {
		return fmt.Errorf("cannot renew the lease: %w", err)
	}
	took := false // one at a beat, so that the living share the work
	for share, p := range d.others {
		_, err := d.leases.Get(asking, "owner."+share.name())
		switch lease := "deputy." + share.name(); {
		case err == nil:
			p.missed = 0
			p.leave()
		case !errors.Is(err, jetstream.ErrKeyNotFound):
			return fmt.Errorf("cannot read the leases: %w", err)
		case p.stop != nil:
			if p.revision, err = d.leases.Update(asking, lease, nil, p.revision); err != nil {
				p.leave()
			}
		case p.missed < absentBeats:
			p.missed++
		case !took:
			if p.revision, err = d.leases.Create(asking, lease, nil); err == nil {
				p.stop, took = d.standIn(ctx, share), true
			}
		}
	}
	return nil
}

func (d *deputy) standIn(ctx context.Context, share Share) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	d.tellTakeover(share, true)
	go func() {
		defer close(done)
		if err := d.collect(ctx, share); err != nil {
			d.failed <- err
		}
	}()
	return func() {
		cancel()
		<-done
		d.tellTakeover(share, false)
	}
}

func (d *deputy) tellTakeover(share Share, begun bool) {
	if d.OnTakeover != nil {
		d.callbacks.Lock()
		defer d.callbacks.Unlock()
		d.OnTakeover(share, begun)
	}
}

func (p *post) leave() {
	if p.stop != nil {
		p.stop()
		p.stop = nil
	}
}
