// Package people is how a person reaches the service without root: to read their
// own records, to acknowledge an alarm, or to borrow a sensor for "tracekit run".
//
// A connection carries one [Request] as JSON, and then a [Reply] that admits or
// refuses it. For a query more replies follow, up to one with a result or an error.
// For a sensor the connection goes over to package remote.
package people

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"

	"tracekit/internal/config"
	"tracekit/internal/proc"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report/query"
)

// MaxRequest bounds the bytes of a request.
const MaxRequest = 1 << 20

// A Request with no field set only asks whether the person is watched.
type Request struct {
	Sensor bool           `json:"sensor,omitempty"`
	Query  *query.Request `json:"query,omitempty"`
	// Why goes with a query for an acknowledgement, which the service stores.
	Why string `json:"why,omitempty"`
}

// A Reply is one message of the service.
type Reply struct {
	Error string `json:"error,omitempty"`
	// User and Hooks are set in the reply that admits a request.
	User  *record.User `json:"user,omitempty"`
	Hooks string       `json:"hooks,omitempty"`
	// Failing says there that the signer takes no records, and Tainted lists the person's tainted files.
	Failing bool              `json:"failing,omitempty"`
	Tainted []reconcile.Taint `json:"tainted,omitempty"`

	Output []byte        `json:"output,omitempty"`
	Result *query.Result `json:"result,omitempty"`
}

// Send writes one message, and nothing after it that the reader might leave unread.
func Send(w io.Writer, message any) error {
	data, err := json.Marshal(message)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

var (
	// ErrNoService says that no service is listening.
	ErrNoService = errors.New("the service is not running")
	// ErrNotWatched says that the service has nothing to do with the caller.
	ErrNotWatched = errors.New("the service does not watch your account")
)

// A Conn is a request that the service has admitted.
type Conn struct {
	net.Conn
	Admitted Reply
	decoder  *json.Decoder
}

// Dial puts a request to this host's service.
func Dial(request Request) (*Conn, error) {
	paths, _ := config.LoadPaths(config.File) // without a file the defaults hold
	return DialAt(paths.PeopleSocket(), request)
}

// DialAt is [Dial] for the service at a socket.
func DialAt(socket string, request Request) (*Conn, error) {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return nil, ErrNoService
	}
	c := &Conn{Conn: conn, decoder: json.NewDecoder(conn)}
	peer, err := proc.PeerOf(conn)
	if err == nil && peer.UID != 0 {
		err = fmt.Errorf("%s is served by uid %d, not by root", socket, peer.UID)
	}
	if err == nil {
		_ = Send(conn, request) // a refusal may come first, and is then the better error
		c.Admitted, err = receive(c.decoder)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return c, nil
}

// Answer writes a query's output to w, and closes the connection. When ctx ends, it
// asks the service to finish, which ends a query that follows the ledger.
func (c *Conn) Answer(ctx context.Context, w io.Writer) (query.Result, error) {
	defer c.Close()
	defer context.AfterFunc(ctx, func() { _ = c.Conn.(*net.UnixConn).CloseWrite() })()
	return Collect(c.decoder, w)
}

// Collect reads replies up to the result, and writes their output to w.
func Collect(decoder *json.Decoder, w io.Writer) (query.Result, error) {
	for {
		reply, err := receive(decoder)
		if err != nil {
			return query.Result{}, err
		}
		if reply.Result != nil {
			return *reply.Result, nil
		}
		if _, err := w.Write(reply.Output); err != nil {
			return query.Result{}, err
		}
	}
}

func receive(decoder *json.Decoder) (reply Reply, err error) {
	switch err := decoder.Decode(&reply); {
	case err != nil:
		return reply, fmt.Errorf("the service did not finish its answer: %w", err)
	case reply.Error == ErrNotWatched.Error():
		return reply, ErrNotWatched
	case reply.Error != "":
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}

// Output returns a writer whose bytes go to w as replies.
func Output(w io.Writer) io.Writer { return output{w} }

type output struct{ w io.Writer }

func (o output) Write(p []byte) (int, error) { return len(p), Send(o.w, Reply{Output: p}) }

// Finish sends the last reply to a query.
func Finish(w io.Writer, result query.Result, err error) error {
	if err != nil {
		return Send(w, Reply{Error: err.Error()})
	}
	return Send(w, Reply{Result: &result})
}
