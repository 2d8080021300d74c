package signer

import (
	"context"
	"errors"
	"strings"
	"time"

	"tracekit/signer/ledger"
)

// recallTimeout is how long the server may take to find the next records.
const recallTimeout = time.Minute

// Recall has the [Server] on a socket give back the records that one author
// sent, from the batch that holds the index from on. A record has no index,
// and is valid until fn returns.
func Recall(ctx context.Context, socket, author string, from int64, fn func(ledger.Record) error) error {
	c := &client{socket: socket}
	if _, err := c.connect(ctx); err != nil {
		return err
	}
	w := c.wire
	defer w.Close()
	defer context.AfterFunc(ctx, func() { w.Close() })()
	w.putJSON(request{Recall: author, After: from})
	err := w.out.Flush()
	var r ledger.Record
	for n := 0; err == nil; n++ {
		if n%64 == 0 {
			_ = w.SetDeadline(time.Now().Add(recallTimeout)) // the read fails too
		}
		var field []byte
		if field, err = w.get(); err == nil && len(field) == 0 {
			_, err = c.receive(new(reply))
			return err
		}
		r.Data = append(r.Data[:0], field...)
		if err == nil {
			field, err = w.get()
		}
		r.Topic = string(field)
		if err == nil {
			err = fn(r)
		}
	}
	return err
}

// recall answers a request of [Recall].
func (s *Server) recall(w *wire, author string, from int64) (ledger.Checkpoint, error) {
	defer w.put(nil)
	s.turn.Lock() // the author's last batch is either committed or dropped
	head := s.Head()
	s.turn.Unlock()
	return head, (&ledger.Cursor{Dir: s.keeper.dir, From: from + 1}).Batches(func(b *ledger.Stored) error {
		if !strings.HasPrefix(b.ID(), author+".") {
			return nil
		}
		err := b.Records(func(r ledger.Record) error {
			w.put(r.Data)
			w.put([]byte(r.Topic))
			return nil
		})
		return errors.Join(err, w.out.Flush())
	})
}
