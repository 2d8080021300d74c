package signer

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"tracekit/signer/ledger"
)

// rotationInterval is how often a keeper looks for a requested key.
const rotationInterval = time.Second

// A keeper has custody of a ledger and its key, for one or more queues.
type keeper struct {
	dir     string
	options Options
	stop    context.CancelFunc
	stopped sync.WaitGroup

	mu       sync.Mutex
	writer   *ledger.Writer
	reported int64 // the last batch given to OnCheckpoint
}

// A greeting is what a queue needs to know before its first batch.
type greeting struct {
	head      ledger.Checkpoint
	digestKey []byte
}

func openKeeper(dir string, embedded bool, options Options) (*keeper, error) {
	writer, err := ledger.OpenWriter(dir, embedded)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	k := &keeper{dir: dir, options: options, stop: stop, writer: writer, reported: writer.Head().Batch}
	k.stopped.Go(func() { k.watchForKey(ctx) })
	return k, nil
}

func (k *keeper) watchForKey(ctx context.Context) {
	ticker := time.NewTicker(rotationInterval)
	defer ticker.Stop()
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		k.mu.Lock()
		err := k.writer.Rotate()
		if err != nil && !failing {
			k.options.failure(err)
		}
		failing = err != nil
		k.unlock()
	}
}

// unlock reports a new checkpoint, and releases the writer.
func (k *keeper) unlock() {
	if head := k.writer.Head(); head.Batch > k.reported {
		k.reported = head.Batch
		k.options.checkpoint(head)
	}
	k.mu.Unlock()
}

func (k *keeper) greeting() greeting {
	k.mu.Lock()
	defer k.unlock()
	return greeting{k.writer.Head(), k.writer.Key().Derive("tracekit digest key")}
}

func (k *keeper) commit(b *ledger.Batch, sent attempt) (ledger.Checkpoint, error) {
	k.mu.Lock()
	defer k.unlock()
	if err := k.writer.Flush(); err != nil {
		return ledger.Checkpoint{}, err
	}
	if head := k.writer.Head(); sent.again && head.Size > sent.after {
		found := false
		err := (&ledger.Cursor{Dir: k.dir, From: sent.after}).Batches(func(stored *ledger.Stored) error {
			found = found || stored.ID() == b.ID
			return nil
		})
		if found || err != nil {
			return head, err
		}
	}
	return k.writer.Commit(b)
}

func (k *keeper) close() error {
	k.stop()
	k.stopped.Wait()
	k.mu.Lock()
	defer k.unlock()
	return k.writer.Close()
}

// Rotate gives the ledger in dir a new key, and returns it. If the ledger has a
// writer, it waits for that to take the key into use.
func Rotate(ctx context.Context, dir string) (ledger.PublicKey, error) {
	next, err := ledger.RequestRotation(dir)
	if err != nil {
		return next, err
	}
	for {
		writer, err := ledger.OpenWriter(dir, true)
		if err == nil {
			return next, errors.Join(writer.Rotate(), writer.Close())
		}
		if !errors.Is(err, ledger.ErrLocked) {
			return next, err
		}
		if key, err := ledger.ReadPublicKey(filepath.Join(dir, ledger.PublicKeyFile)); err == nil && key.Equal(next) {
			return next, nil
		}
		select {
		case <-ctx.Done():
			return next, fmt.Errorf("the ledger's writer has not yet taken the new key into use: %w", ctx.Err())
		case <-time.After(rotationInterval / 10):
		}
	}
}
