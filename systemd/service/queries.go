package service

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"

	"tracekit/internal/proc"
	"tracekit/report/query"
	"tracekit/systemd/people"
)

// QueryCommand is the argument with which the signer starts this program again, with
// a ledger's folder after it. That process must call [AnswerQuery].
const QueryCommand = "answer-query"

// abandonTime is how long a query may go on after its asker has stopped it.
const abandonTime = 5 * time.Second

// serveQueries starts a process for each question that the service passes on. The
// ledger is hidden from the service, and the signer must not wait for a question.
func serveQueries(listener net.Listener, ledger string, warn func(error)) {
	accept(listener, func(conn net.Conn) {
		defer conn.Close()
		if peer, err := proc.PeerOf(conn); err != nil || peer.UID != 0 && int(peer.UID) != os.Geteuid() {
			return
		}
		if err := startQuery(conn.(*net.UnixConn), ledger); err != nil {
			warn(err)
		}
	})
}

func startQuery(conn *net.UnixConn, ledger string) error {
	socket, err := conn.File()
	if err != nil {
		return err
	}
	defer socket.Close()
	cmd := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{"tracekit", QueryCommand, ledger}, Dir: "/", Env: []string{},
		Stdin: socket, Stderr: os.Stderr, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // the asker sees a failure
	return nil
}

// AnswerQuery answers the one question that comes on the socket that is its standard input.
func AnswerQuery(ledger string) error {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("500"), 0) // it inherits the signer's protection
	conn, err := net.FileConn(os.Stdin)
	if err != nil {
		return err
	}
	var request query.Request
	if err := json.NewDecoder(conn).Decode(&request); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		stop()
		time.Sleep(abandonTime)
		os.Exit(0)
	}()
	if request.Command == query.Follow {
		result, err := query.Do(ctx, people.Output(conn), ledger, request)
		return people.Finish(conn, result, err)
	}
	out := bufio.NewWriterSize(people.Output(conn), 32<<10)
	result, err := query.Do(ctx, out, ledger, request)
	return people.Finish(conn, result, cmp.Or(err, out.Flush()))
}
