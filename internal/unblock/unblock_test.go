package unblock

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestAReaderThatStallsHoldsUpNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, pipe := io.Pipe()
		defer unread.Close()
		w, began := New(pipe), time.Now()
		for range 20 {
			if _, err := w.Write(make([]byte, maxWaiting/8)); err != nil {
				t.Fatal(err)
			}
		}
		if w.size > maxWaiting {
			t.Errorf("%d bytes wait", w.size)
		}
		if err := w.Close(); !errors.Is(err, ErrDropped) || time.Since(began) != patience {
			t.Errorf("after %v: %v", time.Since(began), err)
		}
	})
}

func TestASlowReaderGetsEverythingInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow, pipe := io.Pipe()
		w, got := New(pipe), make([]byte, 10)
		go func() {
			for i := range got {
				time.Sleep(patience / 2)
				_, _ = slow.Read(got[i : i+1])
			}
		}()
		for i := range got {
			fmt.Fprint(w, i)
		}
		if err := w.Close(); err != nil || string(got) != "0123456789" {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestUntilWaitsUntilItIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, pipe := io.Pipe()
		defer unread.Close()
		ctx, stop := context.WithTimeout(t.Context(), time.Hour)
		defer stop()
		began := time.Now()
		_, err := fmt.Fprint(Until(ctx, pipe), "x")
		if !errors.Is(err, ErrDropped) || time.Since(began) != time.Hour+patience {
			t.Errorf("after %v: %v", time.Since(began), err)
		}
	})
}
