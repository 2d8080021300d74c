package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"tracekit/signer/ledger"
)

// ShipOptions say what to ship, and where.
type ShipOptions struct {
	Ledger string
	// Credentials is the file from Enroll.
	Credentials string
	// Servers is a comma-separated list of host:port.
	Servers string
	// Interval is the time between looks at the ledger, by default a second.
	// Heartbeat is that between signs of life, by default 30 seconds.
	Interval, Heartbeat time.Duration
	// Once ships what the ledger holds now, and returns, or fails.
	Once bool
	// OnError, if set, gets the failures that are retried.
	OnError func(error)
}

// onceAttempts, about a second apart, outlast the election of a new leader.
const onceAttempts = 15

// Ship publishes a ledger until ctx ends. It only reads the ledger, and keeps no
// state of its own: after any outage it asks the stream how far it had got.
func Ship(ctx context.Context, options ShipOptions) error {
	c, err := readCredentials(options.Credentials)
	if err != nil {
		return err
	}
	s := &shipper{ShipOptions: options, resend: make(chan *nats.Msg, 4), complaints: complaints{report: options.OnError}}
	s.Interval, s.Heartbeat = cmp.Or(s.Interval, time.Second), cmp.Or(s.Heartbeat, 30*time.Second)
	for _, subject := range c.claims.Pub.Allow {
		if at, ok := parseAddress(subject); ok {
			s.address = at
		}
	}
	if s.address.host == "" {
		return fmt.Errorf("%s holds a collector's credentials, not a host's", options.Credentials)
	}
	defer func() {
		if s.stream != nil {
			s.stream.Conn().Close()
		}
	}()
	if s.Once && !ledger.Exists(s.Ledger) {
		return fmt.Errorf("%s: %w", s.Ledger, ledger.ErrNotLedger)
	}
	for attempt := 1; ; attempt++ {
		if err = s.connect(c); err == nil {
			err = s.run(ctx)
		}
		if s.Once && (err == nil || attempt == onceAttempts) {
			return err
		}
		if ctx.Err() == nil {
			s.complaints.add(err)
		}
		if !pause(ctx, time.Second/2+rand.N(time.Second)) {
			if s.Once {
				return err
			}
			return nil
		}
	}
}

type shipper struct {
	ShipOptions
	address    address
	stream     jetstream.JetStream
	resend     chan *nats.Msg
	complaints complaints

	shipped  int64  // the last batch that is in the stream
	sequence uint64 // of this host's last message there
}

func (s *shipper) connect(c *credentials) (err error) {
	if s.stream != nil {
		return nil
	}
	if s.stream, err = c.connect(s.Servers, nats.CustomInboxPrefix(s.address.inbox())); err != nil {
		return err
	}
	_, err = s.stream.Conn().ChanSubscribe(s.address.resend(), s.resend)
	return err
}

// run ships until something fails.
func (s *shipper) run(ctx context.Context) error {
	if err := s.locate(ctx); err != nil {
		return err
	}
	for {
		// Each heartbeat reads the ledger's end anew, in case it was replaced.
		cursor, err := s.open(ctx)
		if err == nil {
			err = s.ship(ctx, cursor)
		}
		if err == nil {
			err = s.publish(ctx, kindHead, "", cursor.Last().Note, s.shipped)
		}
		if err != nil || s.Once {
			return err
		}
		s.complaints.last = ""
		if err := s.follow(ctx, cursor); err != nil {
			return err
		}
	}
}

// follow ships new batches until a heartbeat is due, or old ones are wanted.
func (s *shipper) follow(ctx context.Context, cursor *ledger.Cursor) error {
	for heartbeat := time.After(s.Heartbeat); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-heartbeat:
			return nil
		case request := <-s.resend:
			if after, err := strconv.ParseInt(string(request.Data), 10, 64); err == nil {
				s.shipped = min(s.shipped, after)
				return nil
			}
		case <-time.After(s.Interval):
			if err := s.ship(ctx, cursor); err != nil {
				return err
			}
		}
	}
}

// locate learns from the host's last message where to go on.
func (s *shipper) locate(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	last, err := s.stream.Conn().RequestWithContext(ctx, s.address.lastMessage(), nil)
	if errors.Is(err, nats.ErrNoResponders) {
		return errors.New("the server has no stream to ship to: start a collector first")
	} else if err != nil {
		return fmt.Errorf("no answer from the stream: %w", err)
	}
	switch status := last.Header.Get("Status"); status {
	case "404":
		s.sequence = 0
		return nil
	case "":
		s.shipped, _ = strconv.ParseInt(last.Header.Get(shippedHeader), 10, 64) // else from the start
		s.sequence, err = strconv.ParseUint(last.Header.Get(jetstream.SequenceHeader), 10, 64)
		return err
	default:
		return fmt.Errorf("the stream answered %s %s", status, last.Header.Get("Description"))
	}
}

// open returns a cursor after what has been shipped. If that is at the ledger's
// start, it first tells the collector what came before.
func (s *shipper) open(ctx context.Context) (*ledger.Cursor, error) {
	pruned, err := ledger.PrunedBatches(s.Ledger)
	if err == nil && s.shipped <= pruned {
		var opening ledger.Opening
		if opening, err = ledger.ReadOpening(s.Ledger); err == nil {
			text, _ := json.Marshal(opening) // plain data
			err = s.publish(ctx, kindOpening, "", text, s.shipped)
		}
	}
	return &ledger.Cursor{Dir: s.Ledger, After: s.shipped}, err
}

// ship sends the batches up to the ledger's published checkpoint. A later one
// is not yet known to be on disk, and a power cut could undo it.
func (s *shipper) ship(ctx context.Context, cursor *ledger.Cursor) error {
	durable, err := ledger.ReadCheckpoint(filepath.Join(s.Ledger, ledger.CheckpointFile))
	if err != nil {
		return err
	}
	var parcel []byte
	reached := errors.New("reached the published checkpoint")
	err = cursor.Batches(func(b *ledger.Stored) (err error) {
		if b.Checkpoint.Batch > durable.Batch {
			return reached
		}
		parcel = append(parcel, b.Raw...)
		if len(parcel) >= parcelSize {
			err, parcel = s.send(ctx, parcel, b.Checkpoint.Batch), parcel[:0]
		}
		return err
	})
	if errors.Is(err, reached) {
		err = nil
	}
	if len(parcel) > 0 {
		return cmp.Or(s.send(ctx, parcel, cursor.Last().Batch), err)
	}
	return err
}

var encoder = sync.OnceValue(func() *zstd.Encoder {
	e, _ := zstd.NewWriter(nil, // these options are valid
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(256<<10), zstd.WithEncoderConcurrency(2))
	return e
})

// send publishes whole batches, up to the one numbered last.
func (s *shipper) send(ctx context.Context, batches []byte, last int64) error {
	parcel := encoder().EncodeAll(batches, nil)
	parts := (len(parcel) + partSize - 1) / partSize
	for part := 1; part <= parts; part++ {
		shipped := s.shipped
		if part == parts {
			shipped = last
		}
		data := parcel[(part-1)*partSize : min(part*partSize, len(parcel))]
		if err := s.publish(ctx, kindParcel, fmt.Sprint(part, "/", parts), data, shipped); err != nil {
			return err
		}
	}
	return nil
}

// publish appends a message only if the stream's last from this host is still
// the one that the shipper knows. So none is stored twice, or late.
func (s *shipper) publish(ctx context.Context, kind, part string, data []byte, shipped int64) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout+time.Duration(len(data))*time.Second/(32<<10))
	defer cancel()
	header := nats.Header{kindHeader: {kind}, shippedHeader: {fmt.Sprint(shipped)}}
	message := &nats.Msg{Subject: s.address.subject(), Data: data, Header: header}
	if part != "" {
		message.Header.Set(partHeader, part)
	}
	ack, err := s.stream.PublishMsg(ctx, message, jetstream.WithExpectLastSequencePerSubject(s.sequence))
	if err != nil {
		return fmt.Errorf("cannot publish: %w", err)
	}
	s.sequence, s.shipped = ack.Sequence, shipped
	return nil
}
