package remote

import (
	"encoding/gob"
	"errors"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"tracekit/internal/proc"
	"tracekit/sensor"
)

func TestALenderThatGoesAwayEndsTheWatchedTime(t *testing.T) {
	borrower, lender := net.Pipe()
	noon := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	go func() {
		defer lender.Close()
		encoder := gob.NewEncoder(lender)
		effects := []sensor.Effect{{Kind: sensor.Fork}, {Kind: sensor.Exec, Argv: []string{"\xff"}}}
		err := errors.Join(gob.NewDecoder(lender).Decode(new(Scope)), encoder.Encode(greeting{}),
			encoder.Encode(delivery{Effects: effects, Watermark: noon}))
		if err != nil {
			t.Error(err)
		}
	}()
	s, err := Borrow(borrower, Scope{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	buf := make([]sensor.Effect, 1)
	for i, want := range []sensor.Kind{sensor.Fork, sensor.Exec, sensor.Stop} {
		n, err := s.Read(buf)
		if n != 1 || err != nil || buf[0].Kind != want || s.Watermark().Equal(noon) != (i > 0) {
			t.Errorf("read %d gives %v, %v up to %v", i, buf[:n], err, s.Watermark())
		}
	}
	if _, err := s.Read(buf); !errors.Is(err, errGone) || !buf[0].Time.Equal(noon) {
		t.Errorf("stopped at %v with %v", buf[0].Time, err)
	}
}

func TestNobodyBorrowsASensorForAnothersProcess(t *testing.T) {
	borrower, lender := net.Pipe()
	go func() { _ = Lend(lender, proc.Peer{UID: uint32(os.Getuid()) + 1}, "") }() // the borrower is told
	_, err := Borrow(borrower, Scope{PIDs: []uint32{uint32(os.Getpid())}})
	if err == nil || !strings.Contains(err.Error(), "is not yours") {
		t.Errorf("got %v", err)
	}
}
