package signer

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"tracekit/signer/ledger"
)

// On the socket everything is a field: a varint length, then that many bytes.
// The server opens with a reply. The client then sends a request, a topic and a
// record for each of its Records, and reads the reply before it sends another.
// A request with Recall gets each of that author's records with its topic, and an
// empty field, before its reply.
const protocol = "tracekit-signer/1"

type request struct {
	ID      string `json:"id"`
	Records int    `json:"records"`
	Again   bool   `json:"again"`
	After   int64  `json:"after"`
	Recall  string `json:"recall,omitempty"`
}

type reply struct {
	Protocol   string `json:"protocol,omitempty"`
	DigestKey  []byte `json:"digest_key,omitempty"`
	Checkpoint string `json:"checkpoint,omitempty"`
	Error      string `json:"error,omitempty"`
}

// A wire is one end of a connection.
type wire struct {
	net.Conn
	in    *bufio.Reader
	out   *bufio.Writer
	field []byte
}

func newWire(conn net.Conn) *wire {
	return &wire{Conn: conn, in: bufio.NewReaderSize(conn, 64<<10), out: bufio.NewWriterSize(conn, 64<<10)}
}

// put buffers a field. The next flush reports any error.
func (w *wire) put(field []byte) {
	_, _ = w.out.Write(binary.AppendUvarint(w.out.AvailableBuffer(), uint64(len(field))))
	_, _ = w.out.Write(field)
}

// get returns the next field, which is valid until the next call.
func (w *wire) get() ([]byte, error) {
	length, err := binary.ReadUvarint(w.in)
	if err != nil {
		return nil, err
	}
	if length > ledger.MaxRecord {
		return nil, fmt.Errorf("a field of %d bytes, and the limit is %d", length, ledger.MaxRecord)
	}
	w.field = slices.Grow(w.field[:0], int(length))[:length]
	_, err = io.ReadFull(w.in, w.field)
	return w.field, err
}

func (w *wire) putJSON(message any) {
	field, _ := json.Marshal(message) // plain data
	w.put(field)
}

func (w *wire) getJSON(message any) error {
	field, err := w.get()
	if err != nil {
		return err
	}
	return json.Unmarshal(field, message)
}

func (w *wire) sendBatch(b *ledger.Batch, sent attempt) error {
	w.putJSON(request{ID: b.ID, Records: b.Len(), Again: sent.again, After: sent.after})
	for topic, record := range b.All() {
		w.field = append(w.field[:0], topic...)
		w.put(w.field)
		w.put(record)
	}
	return w.out.Flush()
}

// receive returns the next request, and puts its records in b.
func (w *wire) receive(b *ledger.Batch) (r request, err error) {
	if err := w.getJSON(&r); err != nil {
		return r, err
	}
	b.Reset()
	b.ID = r.ID
	var topic string
	for range r.Records {
		field, err := w.get()
		if string(field) != topic {
			topic = string(field)
		}
		if err == nil {
			field, err = w.get()
		}
		if err == nil {
			err = b.Add(topic, field)
		}
		if err == nil && b.Size() > ledger.MaxBatch {
			err = errors.New("the batch is too large")
		}
		if err != nil {
			return r, err
		}
	}
	return r, nil
}

// checkPeer admits root, and this process's own user.
func checkPeer(conn net.Conn) error {
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return errors.New("the signer needs a Unix socket")
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return err
	}
	var peer *unix.Ucred
	if failed := raw.Control(func(fd uintptr) {
		peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	}); failed != nil || err != nil {
		return errors.Join(failed, err)
	}
	if peer.Uid != 0 && int(peer.Uid) != os.Geteuid() {
		return fmt.Errorf("uid %d (pid %d) may not use the signer's socket", peer.Uid, peer.Pid)
	}
	return nil
}
