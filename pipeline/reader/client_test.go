package reader

import (
	"encoding/gob"
	"io"
	"net"
	"testing"
	"testing/synctest"
)

// A heldConn delivers what is written only once it is let go, and stays open.
type heldConn struct {
	net.Conn
	letGo chan struct{}
}

func (c heldConn) Write(p []byte) (int, error) {
	<-c.letGo
	return c.Conn.Write(p)
}

func (heldConn) Close() error { return nil }

// Stop moves the spec's start on, while another goroutine may still be sending the spec.
func TestAReaderGetsTheSpecAsItWasAtItsStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := net.Pipe()
		defer theirs.Close()
		conn := heldConn{ours, make(chan struct{})}
		c := &Client{Dial: func() (io.ReadWriteCloser, error) { return conn, nil }, Wake: func() {}}
		if err := c.Start(); err != nil {
			t.Fatal(err)
		}
		c.Stop()
		close(conn.letGo)

		var sent Spec
		if err := gob.NewDecoder(theirs).Decode(&sent); err != nil {
			t.Fatal(err)
		}
		if !sent.Options.Since.IsZero() || c.Spec.Options.Since.IsZero() {
			t.Errorf("the reader starts at %v, and the next at %v", sent.Options.Since, c.Spec.Options.Since)
		}
	})
}
