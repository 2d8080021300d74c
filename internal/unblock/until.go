package unblock

import (
	"bytes"
	"context"
	"io"
	"time"
)

// Until returns a writer for output that must not be dropped. It waits for w, but
// once ctx has ended only briefly, so that a program can still obey a signal.
func Until(ctx context.Context, w io.Writer) io.Writer { return until{ctx, w} }

type until struct {
	ctx context.Context
	to  io.Writer
}

func (u until) Fd() uintptr { return descriptor(u.to) }

func (u until) Write(p []byte) (int, error) {
	written, text := make(chan error, 1), bytes.Clone(p)
	go func() {
		_, err := u.to.Write(text)
		written <- err
	}()
	var late <-chan time.Time
	for ended := u.ctx.Done(); ; {
		select {
		case err := <-written:
			if err != nil {
				return 0, err
			}
			return len(p), nil
		case <-ended:
			ended, late = nil, time.After(patience)
		case <-late:
			return 0, ErrDropped
		}
	}
}
