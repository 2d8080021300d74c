package signer

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"tracekit/signer/ledger"
)

// replyTimeout is how long a stuck server can hold up Append.
const replyTimeout = 10 * time.Second

// A client is the sink of a Signer from Dial.
type client struct {
	socket string
	wire   *wire // nil while there is no connection
}

func (c *client) connect(ctx context.Context) (greeting, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", c.socket)
	if err != nil {
		return greeting{}, fmt.Errorf("cannot reach the signer: %w", err)
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	c.wire = newWire(conn)
	var hello reply
	var head ledger.Checkpoint
	if err = errors.Join(checkPeer(conn), conn.SetDeadline(time.Now().Add(replyTimeout))); err == nil {
		head, err = c.receive(&hello)
	}
	if err == nil && hello.Protocol != protocol {
		err = fmt.Errorf("it speaks %q, not %q", hello.Protocol, protocol)
	}
	if err != nil {
		return greeting{}, errors.Join(fmt.Errorf("the signer at %s: %w", c.socket, err), c.close())
	}
	return greeting{head, hello.DigestKey}, nil
}

func (c *client) receive(r *reply) (ledger.Checkpoint, error) {
	if err := c.wire.getJSON(r); err != nil {
		return ledger.Checkpoint{}, err
	}
	if r.Error != "" {
		return ledger.Checkpoint{}, errors.New(r.Error)
	}
	return ledger.ParseCheckpoint([]byte(r.Checkpoint))
}

func (c *client) commit(b *ledger.Batch, sent attempt) (ledger.Checkpoint, error) {
	if c.wire != nil {
		// The server may have restarted since the last batch, which is no failure.
		head, err := c.exchange(b, sent)
		if err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
			return head, err
		}
		sent.again = true
	}
	if _, err := c.connect(context.Background()); err != nil {
		return ledger.Checkpoint{}, err
	}
	return c.exchange(b, sent)
}

func (c *client) exchange(b *ledger.Batch, sent attempt) (head ledger.Checkpoint, err error) {
	if err = c.wire.SetDeadline(time.Now().Add(replyTimeout)); err == nil {
		err = c.wire.sendBatch(b, sent)
	}
	if err == nil {
		head, err = c.receive(new(reply))
	}
	if err != nil {
		_ = c.close()
	}
	return head, err
}

func (c *client) close() error {
	if c.wire == nil {
		return nil
	}
	defer func() { c.wire = nil }()
	return c.wire.Close()
}
