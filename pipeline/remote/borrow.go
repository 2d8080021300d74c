package remote

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"tracekit/sensor"
)

// A Sensor is a borrowed [kernel.Sensor], and has those of its methods that a tree needs.
type Sensor struct {
	conn     io.Closer
	coverage sensor.Coverage

	sending sync.Mutex
	encoder *gob.Encoder
	// flushes lets Flush return at once.
	flushes chan struct{}
	// deliveries and launches are closed when the lender has gone, and closed by Close.
	deliveries chan delivery
	launches   chan string
	closed     chan struct{}

	// current is what is left of the delivery that is being read.
	current   delivery
	watermark time.Time
	err       error
}

// Borrow opens a sensor at the other end of conn, which it then owns.
func Borrow(conn io.ReadWriteCloser, scope Scope) (*Sensor, error) {
	encoder, decoder := gob.NewEncoder(conn), gob.NewDecoder(conn)
	var hello greeting
	err := encoder.Encode(scope)
	if err == nil {
		err = decoder.Decode(&hello)
	}
	if hello.Error != "" {
		err = errors.New(hello.Error)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	s := &Sensor{
		conn: conn, coverage: hello.Coverage, watermark: hello.Watermark, encoder: encoder,
		flushes: make(chan struct{}, 1), deliveries: make(chan delivery, 4), launches: make(chan string, 1),
		closed: make(chan struct{}),
	}
	go s.receive(decoder)
	go s.sendFlushes()
	return s, nil
}

func (s *Sensor) receive(decoder *gob.Decoder) {
	defer close(s.deliveries)
	defer close(s.launches)
	for {
		var next delivery
		if decoder.Decode(&next) != nil {
			return
		}
		if next.Launched {
			s.launches <- next.Error
			continue
		}
		select {
		case s.deliveries <- next:
		case <-s.closed:
			return
		}
	}
}

func (s *Sensor) sendFlushes() {
	for {
		select {
		case <-s.flushes:
			s.send(order{Verb: flush})
		case <-s.closed:
			return
		}
	}
}

// send ignores errors, since Read tells that the lender has gone.
func (s *Sensor) send(o order) {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.encoder.Encode(o)
}

var errGone = errors.New("the sensor's process has ended")

// Read gives the next effects. If the lender goes away, it gives a Stop and then fails.
func (s *Sensor) Read(buf []sensor.Effect) (int, error) {
	if len(s.current.Effects) == 0 {
		if s.err != nil {
			return 0, s.err
		}
		s.next()
	}
	n := copy(buf, s.current.Effects)
	s.current.Effects = s.current.Effects[n:]
	if len(s.current.Effects) == 0 {
		s.watermark = s.current.Watermark
	}
	return n, nil
}

func (s *Sensor) next() {
	var open bool
	s.current, open = <-s.deliveries
	switch {
	case s.current.Ended:
		s.err = io.EOF
		return
	case !open:
		s.err, s.current.Watermark = errGone, s.watermark
	case s.current.Error != "":
		s.err = errors.New(s.current.Error)
	default:
		return
	}
	s.current.Effects = append(s.current.Effects, sensor.Effect{Kind: sensor.Stop, Time: s.current.Watermark})
}

// Start starts cmd as the root of a watched tree. Another goroutine must be reading.
func (s *Sensor) Start(cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := s.launch(uint32(unix.Gettid())); err != nil {
		return fmt.Errorf("%w; use sudo tracekit run", err)
	}
	defer s.launch(0) //nolint:errcheck // Read tells that the lender has gone
	return cmd.Start()
}

func (s *Sensor) launch(thread uint32) error {
	s.send(order{launch, thread})
	switch failure, open := <-s.launches; {
	case !open:
		return errGone
	case failure != "":
		return errors.New(failure)
	}
	return nil
}

// Flush makes Read return once it has delivered every effect up to now.
func (s *Sensor) Flush() {
	select {
	case s.flushes <- struct{}{}:
	default:
	}
}

// Stop ends the stream.
func (s *Sensor) Stop() { s.send(order{Verb: stop}) }

// Watermark returns a time up to which Read has returned every effect.
func (s *Sensor) Watermark() time.Time { return s.watermark }

// Coverage says what the sensor can see.
func (s *Sensor) Coverage() sensor.Coverage { return s.coverage }

// Resumed is false: a borrowed sensor is always new.
func (s *Sensor) Resumed() bool { return false }

// Close gives the sensor back.
func (s *Sensor) Close() error {
	close(s.closed)
	return s.conn.Close()
}
