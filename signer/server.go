package signer

import (
	"context"
	"errors"
	"net"
	"sync"

	"golang.org/x/sys/unix"

	"tracekit/signer/ledger"
)

// A Server holds a ledger's key, and signs for the clients of a Unix socket.
// It serves only root and its own user, whatever the socket's mode.
type Server struct {
	keeper *keeper
	// turn makes checking that a client is still there one step with its commit.
	turn sync.Mutex
}

// NewServer opens the ledger in dir, which it creates if need be.
func NewServer(dir string, options Options) (*Server, error) {
	k, err := openKeeper(dir, false, options)
	if err != nil {
		return nil, err
	}
	return &Server{keeper: k}, nil
}

// Head returns the latest checkpoint. It waits for a commit that is under way,
// so a watchdog can use it to see that the server is not stuck.
func (s *Server) Head() ledger.Checkpoint { return s.keeper.greeting().head }

// Serve answers clients until ctx ends, and then closes the listener and returns nil.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	var clients sync.WaitGroup
	defer clients.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { listener.Close() })
	for {
		conn, err := listener.Accept()
		if ctx.Err() != nil && err != nil {
			return nil
		} else if err != nil {
			return err
		}
		clients.Go(func() {
			defer conn.Close()
			defer context.AfterFunc(ctx, func() { conn.Close() })()
			s.answer(newWire(conn))
		})
	}
}

func (s *Server) answer(w *wire) {
	if err := checkPeer(w.Conn); err != nil {
		s.keeper.options.failure(err)
		w.putJSON(reply{Error: err.Error()})
		_ = w.out.Flush() // a courtesy
		return
	}
	hello := s.keeper.greeting()
	w.putJSON(reply{Protocol: protocol, DigestKey: hello.digestKey, Checkpoint: string(hello.head.Note)})
	for b := new(ledger.Batch); w.out.Flush() == nil; {
		asked, err := w.receive(b)
		if err != nil {
			return
		}
		var head ledger.Checkpoint
		if asked.Recall != "" {
			head, err = s.recall(w, asked.Recall, asked.After)
		} else {
			head, err = s.commit(w, b, attempt{asked.Again, asked.After})
		}
		if err == nil {
			w.putJSON(reply{Checkpoint: string(head.Note)})
			continue
		}
		if !asked.Again {
			s.keeper.options.failure(err)
		}
		w.putJSON(reply{Error: err.Error()})
	}
}

// commit drops the batch of a client that has hung up. The client sends it
// again on a new connection, and that attempt may already have been committed.
func (s *Server) commit(w *wire, b *ledger.Batch, sent attempt) (ledger.Checkpoint, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	if hungUp(w.Conn.(*net.UnixConn)) {
		return ledger.Checkpoint{}, errors.New("a client left before its batch was committed")
	}
	return s.keeper.commit(b, sent)
}

func hungUp(conn *net.UnixConn) bool {
	gone := true
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // fails on a closed connection, which is gone
			_, _, err := unix.Recvfrom(int(fd), make([]byte, 1), unix.MSG_PEEK|unix.MSG_DONTWAIT)
			gone = !errors.Is(err, unix.EAGAIN)
		})
	}
	return gone
}

// Close releases the ledger. Call it after Serve has returned.
func (s *Server) Close() error { return s.keeper.close() }
