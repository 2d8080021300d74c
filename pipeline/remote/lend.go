package remote

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"tracekit/internal/proc"
	"tracekit/internal/record"
	"tracekit/sensor"
	"tracekit/sensor/kernel"
)

const (
	// maxScope bounds the bytes of a scope.
	maxScope = 1 << 20
	// launchTime is how long a thread stays named. After that its number may be another's.
	launchTime = 30 * time.Second
)

// Lend serves one borrower, with the named hook set, until that stops the sensor
// or goes away. The caller has decided that the peer may have one, and closes conn.
func Lend(conn io.ReadWriter, peer proc.Peer, hooks string) error {
	in := &io.LimitedReader{R: conn, N: maxScope}
	l := &lender{peer: peer, in: in, decoder: gob.NewDecoder(in), encoder: gob.NewEncoder(conn)}
	if err := l.open(hooks); err != nil {
		return errors.Join(err, l.encoder.Encode(greeting{Error: err.Error()}))
	}
	defer l.sensor.Close()
	if err := l.encoder.Encode(greeting{Coverage: l.sensor.Coverage(), Watermark: l.sensor.Watermark()}); err != nil {
		return err
	}
	go l.obey()
	return l.deliver()
}

type lender struct {
	peer    proc.Peer
	sensor  *kernel.Sensor
	in      *io.LimitedReader
	decoder *gob.Decoder

	sending sync.Mutex
	encoder *gob.Encoder

	// closing keeps a launch from a sensor that is closed.
	closing sync.Mutex
	closed  bool
}

func (l *lender) open(hooks string) (err error) {
	var scope Scope
	if err := l.decoder.Decode(&scope); err != nil {
		return err
	}
	for _, pid := range scope.PIDs {
		if !(proc.Process{PID: pid}).RunsAs(l.peer.UID) {
			return fmt.Errorf("process %d is not yours", pid)
		}
	}
	options := kernel.Options{Hooks: hooks, EnvKeys: scope.EnvKeys, Sensitive: scope.Sensitive, PIDs: scope.PIDs}
	l.sensor, err = kernel.Open(options)
	return err
}

func (l *lender) send(d delivery) error {
	l.sending.Lock()
	defer l.sending.Unlock()
	return l.encoder.Encode(d)
}

func (l *lender) obey() {
	defer l.sensor.Stop()
	for {
		var next order
		l.in.N = maxScope
		if l.decoder.Decode(&next) != nil {
			return
		}
		switch next.Verb {
		case flush:
			l.sensor.Flush()
		case stop:
			l.sensor.Stop()
		case launch:
			_ = l.send(delivery{Launched: true, Error: text(l.launch(next.Thread))}) // deliver fails too
		}
	}
}

func (l *lender) launch(thread uint32) error {
	l.closing.Lock()
	defer l.closing.Unlock()
	if l.closed {
		return errors.New("the sensor has stopped")
	}
	if thread == 0 {
		return l.sensor.Launch(0)
	}
	borrower := proc.Process{PID: l.peer.PID} // once that has ended, its number may be another user's
	if _, err := os.Stat(borrower.Path(fmt.Sprint("task/", thread))); err != nil || !borrower.RunsAs(l.peer.UID) {
		return fmt.Errorf("thread %d is not yours, or you are in another pid namespace", thread)
	}
	time.AfterFunc(launchTime, func() { _ = l.launch(0) })
	return l.sensor.Launch(thread)
}

func (l *lender) deliver() error {
	defer func() {
		l.closing.Lock()
		defer l.closing.Unlock()
		l.closed = true
	}()
	effects, mask := make([]sensor.Effect, 256), record.NewMask(nil)
	for {
		n, err := l.sensor.Read(effects)
		for i, e := range effects[:n] {
			// What a child does as another user, as after sudo, may hold that user's secrets.
			if e.UID != l.peer.UID && e.Process != (sensor.ProcessID{}) {
				e.Env = nil
				effects[i] = mask.Effect(&e)
			}
		}
		d := delivery{Effects: effects[:n], Watermark: l.sensor.Watermark(), Ended: errors.Is(err, io.EOF)}
		if d.Ended {
			return l.send(d)
		}
		d.Error = text(err)
		if err := errors.Join(err, l.send(d)); err != nil {
			return err
		}
	}
}
