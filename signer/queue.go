package signer

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"time"

	"tracekit/signer/ledger"
)

const (
	linger        = 200 * time.Millisecond // a record waits this long for company
	batchSize     = 1 << 20                // unless this many bytes are waiting
	bufferSize    = 4 << 20                // bytes that wait while commits fail
	retryInterval = 100 * time.Millisecond
	closeGrace    = 3 * time.Second // Close keeps retrying for this long
)

// A sink commits batches: a keeper here, or a client of one elsewhere.
type sink interface {
	commit(*ledger.Batch, attempt) (ledger.Checkpoint, error)
	close() error
}

// An attempt lets a sink commit a batch once, however often it is sent.
type attempt struct {
	again bool  // an earlier attempt failed, and may yet have taken effect
	after int64 // the ledger had this many records before the first attempt
}

// A queue fills one batch while a goroutine commits the one before.
type queue struct {
	sink      sink
	options   Options
	digestKey []byte
	wake      chan struct{} // something is waiting
	hurry     chan struct{} // and should not linger
	done      chan struct{}

	mu        sync.Mutex
	changed   sync.Cond
	filling   *ledger.Batch
	appended  int64
	committed int64
	head      ledger.Checkpoint
	failure   error // of the last attempt
	failures  int
	closing   time.Time // when Close gives up
}

func newQueue(s sink, hello greeting, options Options) *queue {
	q := &queue{
		sink: s, options: options, digestKey: hello.digestKey, head: hello.head, filling: new(ledger.Batch),
		wake: make(chan struct{}, 1), hurry: make(chan struct{}, 1), done: make(chan struct{}),
	}
	q.changed.L = &q.mu
	go q.run()
	return q
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (q *queue) DigestKey() []byte { return q.digestKey }

func (q *queue) Append(topic string, record []byte) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.filling.Size() >= batchSize && q.failure == nil && q.closing.IsZero() {
		signal(q.hurry)
		q.changed.Wait()
	}
	switch {
	case !q.closing.IsZero():
		return ErrClosed
	case q.failure != nil && q.filling.Size() >= bufferSize:
		return q.failure
	}
	if err := q.filling.Add(topic, record); err != nil {
		return err
	}
	q.appended++
	if q.filling.Len() == 1 {
		signal(q.wake)
	}
	return nil
}

func (q *queue) Sync(ctx context.Context) (ledger.Checkpoint, error) {
	defer context.AfterFunc(ctx, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.changed.Broadcast()
	})()
	q.mu.Lock()
	defer q.mu.Unlock()
	for target, failures := q.appended, q.failures; q.committed < target; q.changed.Wait() {
		switch {
		case q.failure != nil && (q.failures > failures || !q.closing.IsZero()):
			return q.head, q.failure
		case ctx.Err() != nil:
			return q.head, ctx.Err()
		}
		signal(q.hurry)
	}
	return q.head, nil
}

func (q *queue) Close() error {
	q.mu.Lock()
	if !q.closing.IsZero() {
		q.mu.Unlock()
		return nil
	}
	q.closing = time.Now().Add(closeGrace)
	q.changed.Broadcast()
	q.mu.Unlock()
	signal(q.wake)
	signal(q.hurry)
	<-q.done
	if lost := q.appended - q.committed; lost > 0 {
		_ = q.sink.close() // it fails for the same cause
		return fmt.Errorf("the last %d records may not have been stored: %w", lost, q.failure)
	}
	return q.sink.close()
}

func (q *queue) run() {
	defer close(q.done)
	spare := new(ledger.Batch)
	for range q.wake {
		select {
		case <-q.hurry:
		case <-time.After(linger):
		}
		q.mu.Lock()
		b, last := q.filling, !q.closing.IsZero()
		q.filling = spare
		q.changed.Broadcast()
		q.mu.Unlock()
		if b.Len() > 0 && !q.commit(b) || last {
			return
		}
		b.Reset()
		spare = b
	}
}

// commit tries until b is durable, or Close gives up.
func (q *queue) commit(b *ledger.Batch) bool {
	b.ID = rand.Text()[:16]
	if q.options.Author != "" {
		b.ID = q.options.Author + "." + b.ID
	}
	for sent := (attempt{after: q.head.Size}); ; sent.again = true {
		head, err := q.sink.commit(b, sent)
		if err == nil {
			q.options.checkpoint(head)
		} else {
			err = fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
		if err != nil && !sent.again {
			q.options.failure(err)
		}
		q.mu.Lock()
		q.failure = err
		if err == nil {
			q.head, q.committed = head, q.committed+int64(b.Len())
		} else {
			q.failures++
		}
		giveUp := !q.closing.IsZero() && time.Now().After(q.closing)
		q.changed.Broadcast()
		q.mu.Unlock()
		if err == nil || giveUp {
			return err == nil
		}
		time.Sleep(retryInterval)
	}
}
