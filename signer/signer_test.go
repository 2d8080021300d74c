package signer

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"tracekit/internal/kerneltest"
	"tracekit/signer/ledger"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// TestMain also plays the processes that tests start and kill.
func TestMain(m *testing.M) {
	ctx, path := context.Background(), os.Getenv("SIGNER_TEST_PATH")
	switch os.Getenv("SIGNER_TEST_ROLE") {
	case "writer": // prints the size of each acknowledged checkpoint
		s := must(Open(path, Options{}))
		for n := must(s.Sync(ctx)).Size; ; {
			fmt.Println(must(s.Sync(ctx)).Size)
			for range 1 + rand.IntN(100) {
				check(s.Append("topic", numbered(n)))
				n++
			}
		}
	case "server":
		server := must(NewServer(path, Options{}))
		fmt.Println(server.Head().Size)
		check(server.Serve(ctx, must(net.FileListener(os.NewFile(3, "socket")))))
	case "stranger":
		check(syscall.Setuid(65534))
		_, err := Dial(ctx, path, Options{})
		fmt.Println(err)
	default:
		os.Exit(m.Run())
	}
}

func child(t *testing.T, role, path string, files ...*os.File) (*exec.Cmd, *bufio.Scanner) {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "SIGNER_TEST_ROLE="+role, "SIGNER_TEST_PATH="+path)
	cmd.Stderr, cmd.ExtraFiles = os.Stderr, files
	out := bufio.NewScanner(must(cmd.StdoutPipe()))
	check(cmd.Start())
	return cmd, out
}

var padding = strings.Repeat("x", 1000)

func numbered(n int64) []byte { return fmt.Appendf(nil, `{"n":%d,"pad":"%s"}`, n, padding) }

// wantNumbered checks that a ledger verifies and has each number once, in order.
func wantNumbered(t *testing.T, dir string) ledger.Result {
	t.Helper()
	key := must(ledger.ReadPublicKey(filepath.Join(dir, ledger.PublicKeyFile)))
	result, err := ledger.Verify(dir, key, ledger.VerifyOptions{})
	if err != nil || result.Fault != nil {
		t.Fatalf("fault %v, error %v", result.Fault, err)
	}
	check(ledger.Read(dir, 0, func(r ledger.Record) error {
		if string(r.Data) != string(numbered(r.Index)) {
			t.Fatalf("record %d is %.20s", r.Index, r.Data)
		}
		return nil
	}))
	return result
}

func TestKillsLoseNoAcknowledgedRecord(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 4 {
		dir := t.TempDir()
		var acknowledged int64
		for kill := range 50 {
			cmd, sizes := child(t, "writer", dir)
			// Most kills come among commits, and some while the ledger is opened.
			started := kill%5 != 0 && sizes.Scan()
			time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
			check(cmd.Process.Kill())
			for ; started || sizes.Scan(); started = false {
				size := must(strconv.ParseInt(sizes.Text(), 10, 64))
				if size < acknowledged {
					t.Fatalf("%d records are left of %d", size, acknowledged)
				}
				acknowledged = size
			}
			_ = cmd.Wait()
			if cmd.ProcessState.Exited() {
				t.Fatal("the writer failed")
			}
		}
		if size := wantNumbered(t, dir).Head.Size; size < acknowledged || acknowledged == 0 {
			t.Fatalf("%d records are left of %d", size, acknowledged)
		}
	}
}

func listen(t testing.TB) (*net.UnixListener, string) {
	path := fmt.Sprint("@tracekit-test-", rand.Uint64())
	listener := must(net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"}))
	t.Cleanup(func() { listener.Close() })
	return listener, path
}

// appendUntil appends numbered records until stop closes, and returns how many.
func appendUntil(s Signer, stop <-chan struct{}) (n int64) {
	for {
		select {
		case <-stop:
			return n
		default:
		}
		if err := s.Append("topic", numbered(n)); !errors.Is(err, ErrUnavailable) {
			check(err)
			n++
		}
		if n%20 == 0 {
			_, _ = s.Sync(context.Background())
		}
	}
}

func TestKillsOfAnActivatedServerLoseAndDoubleNothing(t *testing.T) {
	dir := t.TempDir()
	listener, path := listen(t)
	socket := must(listener.File())
	defer socket.Close()
	server, _ := child(t, "server", dir, socket)
	s := must(Dial(t.Context(), path, Options{}))
	stop, appended := make(chan struct{}), make(chan int64)
	go func() { appended <- appendUntil(s, stop) }()
	for range 25 {
		_, _ = s.Sync(t.Context())
		time.Sleep(time.Duration(rand.IntN(5000)) * time.Microsecond)
		check(server.Process.Kill())
		_ = server.Wait()
		var ready *bufio.Scanner
		server, ready = child(t, "server", dir, socket)
		ready.Scan()
	}
	close(stop)
	n := <-appended
	check(errors.Join(s.Close(), server.Process.Kill()))
	_ = server.Wait()
	if result := wantNumbered(t, dir); result.Head.Size != n || result.Embedded != 0 {
		t.Errorf("%d of %d records, %d of them embedded", result.Head.Size, n, result.Embedded)
	}
}

func serve(t testing.TB, dir string, options Options) (path string) {
	listener, path := listen(t)
	server := must(NewServer(dir, options))
	var serving sync.WaitGroup
	serving.Go(func() { check(server.Serve(t.Context(), listener)) })
	t.Cleanup(func() {
		serving.Wait()
		check(server.Close())
	})
	return path
}

func TestABatchWhoseAnswerWasLostIsCommittedOnce(t *testing.T) {
	dir := t.TempDir()
	c := &client{socket: serve(t, dir, Options{})}
	b := &ledger.Batch{ID: "first"}
	check(b.Add("", numbered(0)))
	must(c.commit(b, attempt{}))
	check(c.close())
	must(c.commit(b, attempt{again: true}))
	b.Reset()
	b.ID = "second"
	check(b.Add("", numbered(1)))
	must(c.commit(b, attempt{again: true}))
	if size := wantNumbered(t, dir).Head.Size; size != 2 {
		t.Errorf("%d records", size)
	}
}

func TestRotationBesideAServer(t *testing.T) {
	dir := t.TempDir()
	checkpoints := make(chan ledger.Checkpoint, 10)
	socket := serve(t, dir, Options{OnCheckpoint: func(c ledger.Checkpoint) { checkpoints <- c }})
	s := must(Dial(t.Context(), socket, Options{}))
	key := must(Rotate(t.Context(), dir))
	check(s.Append("", numbered(0))) // committed with no Sync
	for c := range checkpoints {
		check(c.SignedBy(key))
		if c.Size == 1 {
			break
		}
	}
	check(s.Close())
	if wantNumbered(t, dir).Rotations != 1 || !errors.Is(s.Append("", numbered(1)), ErrClosed) {
		t.Error("no rotation, or a closed signer took a record")
	}
}

func TestAnotherUserIsRefused(t *testing.T) {
	kerneltest.Require(t)
	cmd, out := child(t, "stranger", serve(t, t.TempDir(), Options{}))
	out.Scan()
	if !strings.Contains(out.Text(), "uid 65534") {
		t.Errorf("it got %q", out.Text())
	}
	check(cmd.Wait())
}

func TestFullDisk(t *testing.T) {
	kerneltest.Require(t)
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=24m"); err != nil {
		t.Fatal(err)
	}
	defer func() { check(syscall.Unmount(disk, syscall.MNT_DETACH)) }()
	dir := filepath.Join(disk, "ledger")
	var failures []error
	s := must(Open(dir, Options{OnError: func(err error) { failures = append(failures, err) }}))
	var n int64
	for _, free := range []int64{0, 5000, 3 << 20} {
		filler := must(os.Create(filepath.Join(disk, "filler")))
		size, _ := io.Copy(filler, must(os.Open("/dev/zero")))
		check(filler.Truncate(size - free))
		for {
			err := s.Append("topic", numbered(n))
			if errors.Is(err, ErrUnavailable) && errors.Is(err, syscall.ENOSPC) {
				break
			}
			check(err)
			n++
		}
		head, err := s.Sync(t.Context())
		if size := wantNumbered(t, dir).Head.Size; err == nil || size != head.Size {
			t.Fatalf("on a full disk: %d verified, %d acknowledged, error %v", size, head.Size, err)
		}
		check(errors.Join(filler.Truncate(0), filler.Close()))
		for err != nil {
			_, err = s.Sync(t.Context())
		}
	}
	check(s.Close())
	if result := wantNumbered(t, dir); result.Head.Size != n || result.Embedded != n || len(failures) != 3 {
		t.Errorf("%d of %d records, after %v", result.Head.Size, n, failures)
	}
}

func TestRecallGivesOneAuthorsRecords(t *testing.T) {
	socket := serve(t, t.TempDir(), Options{})
	ours, other := must(Dial(t.Context(), socket, Options{Author: "a"})), must(Dial(t.Context(), socket, Options{}))
	for n := range int64(6) {
		s := []Signer{ours, other}[n%2]
		check(s.Append("topic", numbered(n)))
		must(s.Sync(t.Context()))
	}
	var got []string
	check(errors.Join(ours.Close(), other.Close(), Recall(t.Context(), socket, "a", 1, func(r ledger.Record) error {
		got = append(got, r.Topic+string(r.Data[:6]))
		return nil
	})))
	if fmt.Sprint(got) != `[topic{"n":2 topic{"n":4]` {
		t.Errorf("got %q", got)
	}
}
