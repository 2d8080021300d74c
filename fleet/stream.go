package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// streamAge is how long JetStream keeps a message. What expires unread is sent again.
const streamAge = 7 * 24 * time.Hour

// A Share is the Nth of Of equal parts of a fleet's hosts, counting from one.
// A host's part follows from its name.
type Share struct{ N, Of int }

func (s Share) has(partition int) bool { return partition%s.Of == s.N-1 }

func (s Share) name() string { return fmt.Sprint(s.N, "-of-", s.Of) }

// patterns formats each of the share's partitions.
func (s Share) patterns(format string) (all []string) {
	for partition := range partitions {
		if s.has(partition) {
			all = append(all, fmt.Sprintf(format, partition))
		}
	}
	return all
}

func (s *Share) String() string { return fmt.Sprint(s.N, "/", s.Of) }

// Set reads a share such as 2/3.
func (s *Share) Set(text string) error {
	_, err := fmt.Sscanf(text, "%d/%d", &s.N, &s.Of)
	if err != nil || s.String() != text || s.N < 1 || s.N > s.Of || s.Of > partitions {
		return fmt.Errorf("want a share such as 2/3, of at most %d", partitions)
	}
	return nil
}

// Type names the value in help.
func (*Share) Type() string { return "N/OF" }

// subscribe creates the stream if need be, and reads it after the position.
func (c *collector) subscribe(ctx context.Context) (messages jetstream.MessagesContext, err error) {
	if c.stream == nil {
		if c.stream, err = c.credentials.connect(c.Servers); err != nil {
			return nil, err
		}
	}
	if c.Share.Of > 1 { // before the stream's end is noted, so that every later message is newer
		if err := c.recall(ctx); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	stream, err := c.stream.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = c.stream.CreateStream(ctx, jetstream.StreamConfig{
			Name: streamName, Subjects: []string{"tracekit.>"}, MaxAge: streamAge, MaxBytes: c.Buffer,
			AllowDirect: true, Replicas: replicas(c.stream),
		})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the stream: %w", err)
	}
	info := stream.CachedInfo()
	c.fresh = info.State.LastSeq + 1
	if !info.Created.Equal(c.position.Created) || c.position.Sequence >= c.fresh {
		c.position.Created, c.position.Sequence = info.Created, 0
	}
	// One attempt, so that the collector's own loop sees and reports an outage.
	config := jetstream.OrderedConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: c.position.Sequence + 1, MaxResetAttempts: 1,
	}
	if c.Share.Of > 1 {
		config.FilterSubjects = c.Share.patterns("tracekit.%d.>")
	}
	consumer, err := stream.OrderedConsumer(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("cannot read the stream: %w", err)
	}
	return consumer.Messages(
		jetstream.PullMaxBytes(16<<20), jetstream.PullExpiry(10*time.Second), jetstream.PullHeartbeat(time.Second))
}

func replicas(stream jetstream.JetStream) int {
	if stream.Conn().ConnectedClusterName() != "" {
		return 3
	}
	return 1
}

// A message is one from the stream.
type message struct {
	subject string
	header  nats.Header
	data    []byte

	sequence, pending uint64
	time              time.Time
}

// receive passes messages on until it fails. It waits in Next with no timeout,
// because the client notices a dead server only within one such call.
func receive(ctx context.Context, source jetstream.MessagesContext, messages chan<- message) error {
	for {
		m, err := source.Next()
		if err != nil {
			return fmt.Errorf("cannot read the stream: %w", err)
		}
		about, err := m.Metadata()
		if err != nil {
			return err
		}
		select {
		case messages <- message{
			m.Subject(), m.Headers(), m.Data(), about.Sequence.Stream, about.NumPending, about.Timestamp,
		}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// A position is how far a collector has read which stream. It only saves time:
// a mirror ignores the batches that it has. Its file is the share's lock.
type position struct {
	Created  time.Time `json:"created"`
	Sequence uint64    `json:"sequence"`

	file  *os.File
	saved uint64
}

// lockShare opens a file that is named for a share, and locks it.
func lockShare(dir, kind string, share Share) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(dir, kind+"-"+share.name()), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(fmt.Errorf("another collector has the share %s of %s: %w", &share, dir, err), file.Close())
	}
	return file, nil
}

func lockPosition(dir string, share Share) (*position, error) {
	file, err := lockShare(dir, "position", share)
	if err != nil {
		return nil, err
	}
	p := &position{file: file}
	_ = json.NewDecoder(file).Decode(p) // else from the start
	return p, nil
}

func (p *position) save() error {
	if p.saved == p.Sequence {
		return nil
	}
	p.saved = p.Sequence
	return json.NewEncoder(io.NewOffsetWriter(p.file, 0)).Encode(p)
}

func (p *position) close() error { return errors.Join(p.save(), p.file.Close()) }
