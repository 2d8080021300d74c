// Package signer appends records to a signed ledger.
//
// [Open] gives a [Signer] that holds the key in this process. [Dial] gives one
// that sends records to a [Server], which holds the key in a process of its
// own. Either way, records are buffered and committed in batches, in order and
// exactly once, across a full disk or a restart of the server.
package signer

import (
	"context"
	"errors"

	"tracekit/signer/ledger"
)

// A Signer takes records for a ledger. It is safe for concurrent use.
type Signer interface {
	// Append copies one line of JSON, to be committed soon under a topic. It
	// waits while the ledger is merely slow. After an error the record has not
	// been taken.
	Append(topic string, record []byte) error
	// Sync waits until all records appended so far are durable. It fails at
	// the next failure to commit them, and they stay in the buffer.
	Sync(ctx context.Context) (ledger.Checkpoint, error)
	// DigestKey returns a secret of this ledger, for digests of masked text.
	DigestKey() []byte
	// Close commits what it can, and reports any records that it could not.
	Close() error
}

// Options may all be zero. The callbacks run on the goroutine that commits, so
// they must not call the Signer.
type Options struct {
	// Author is a short word that marks a client's records for [Recall].
	Author string
	// OnCheckpoint gets each new checkpoint once it is durable.
	OnCheckpoint func(ledger.Checkpoint)
	// OnError gets the first of each series of failures, which are retried.
	OnError func(error)
}

func (o Options) checkpoint(c ledger.Checkpoint) {
	if o.OnCheckpoint != nil {
		o.OnCheckpoint(c)
	}
}

func (o Options) failure(err error) {
	if o.OnError != nil {
		o.OnError(err)
	}
}

var (
	// ErrUnavailable means that the ledger cannot be written at present, as
	// when the disk is full or the server is down. It wraps the cause.
	ErrUnavailable = errors.New("the ledger cannot be written")
	// ErrClosed means that the Signer has been closed.
	ErrClosed = errors.New("the signer is closed")
)

// Open returns an embedded signer for the ledger in dir, which it creates if
// need be. It fails with [ledger.ErrLocked] if the ledger has another writer.
func Open(dir string, options Options) (Signer, error) {
	k, err := openKeeper(dir, true, options)
	if err != nil {
		return nil, err
	}
	return newQueue(k, k.greeting(), Options{Author: options.Author, OnError: options.OnError}), nil
}

// Dial returns a signer that uses the [Server] on a Unix socket. The server
// must answer now; later it may come and go.
func Dial(ctx context.Context, socket string, options Options) (Signer, error) {
	c := &client{socket: socket}
	hello, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	return newQueue(c, hello, options), nil
}
