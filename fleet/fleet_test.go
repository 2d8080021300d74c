package fleet

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/mod/sumdb/note"

	"tracekit/fleet/mirror"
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

func await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never: ", what)
		}
	}
}

// background runs work until the function that it returns is called, or the test ends.
func background(t testing.TB, work func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := work(ctx); err != nil {
			t.Error(err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// A testHost is an enrolled host with its ledger.
type testHost struct {
	name, ledger, credentials, mirror string
	key                               ledger.PublicKey
}

func enroll(t testing.TB, dir, name string) *testHost {
	home := t.TempDir()
	h := &testHost{
		name: name, ledger: filepath.Join(home, "ledger"), credentials: filepath.Join(home, "creds"),
		mirror: filepath.Join(dir, mirror.MirrorsDir, name),
	}
	h.write(0, 0)
	h.key = must(ledger.ReadPublicKey(filepath.Join(h.ledger, ledger.PublicKeyFile)))
	check(os.WriteFile(h.credentials, must(Enroll(dir, name, h.key)), 0o600))
	return h
}

func (h *testHost) write(batches, records int) {
	w := must(ledger.OpenWriter(h.ledger, false))
	h.commit(w, batches, records)
	check(w.Close())
}

// commit appends batches of records that are like file effects.
func (h *testHost) commit(w *ledger.Writer, batches, records int) {
	for range batches {
		var b ledger.Batch
		for n := range int64(records) {
			n += w.Head().Size
			random := sha256.Sum256(fmt.Append(nil, h.name, n))
			check(b.Add(fmt.Sprint("root:", n/100), fmt.Appendf(nil,
				`{"type":"effect","root":"4000.%d","effect":{"kind":"write","time":"2027-01-02T07:00:00.%09dZ",`+
					`"pid":%d,"uid":1000,"process":"%[3]d.81234567890","parent":"4000.81234567890",`+
					`"path":"/home/dev/app/build/%x.o","dev":2049,"ino":%d}}`,
				n/100, n*7919%1e9, 4000+n/15, random[:4], 1300000+n)))
		}
		must(w.Commit(&b))
	}
}

func (h *testHost) options(servers string) ShipOptions {
	return ShipOptions{
		Ledger: h.ledger, Credentials: h.credentials, Servers: servers,
		Interval: 50 * time.Millisecond, Heartbeat: 100 * time.Millisecond,
	}
}

func (h *testHost) shipOnce(t testing.TB, servers string) {
	options := h.options(servers)
	options.Once = true
	check(Ship(t.Context(), options))
}

func (h *testHost) ship(t testing.TB, servers string) (stop func()) {
	return background(t, func(ctx context.Context) error { return Ship(ctx, h.options(servers)) })
}

func (h *testHost) witnessed() bool {
	cosigned, err := ledger.ReadCheckpoint(filepath.Join(h.mirror, mirror.WitnessedFile))
	own := filepath.Join(h.ledger, ledger.CheckpointFile)
	return err == nil && cosigned.Text() == must(ledger.ReadCheckpoint(own)).Text()
}

func contents(dir string) string {
	sum := sha256.New()
	check((&ledger.Cursor{Dir: dir}).Batches(func(b *ledger.Stored) error {
		sum.Write(b.Raw)
		return nil
	}))
	return string(sum.Sum(nil))
}

func (h *testHost) verify(dir string) mirror.Result {
	witness := must(mirror.ReadWitnessKey(filepath.Join(dir, mirror.WitnessKeyFile)))
	return must(mirror.Verify(h.mirror, h.key, []note.Verifier{witness}, ledger.VerifyOptions{}))
}

// wantMirrored waits until the mirror is cosigned and has its source's very bytes.
func (h *testHost) wantMirrored(t testing.TB, dir string) {
	t.Helper()
	await(t, h.name+" is witnessed", h.witnessed)
	r := h.verify(dir)
	if !r.Sound() || len(r.Alarms) > 0 || r.Witnessed[0].Records != r.Head.Size ||
		contents(h.mirror) != contents(h.ledger) {
		t.Fatalf("the mirror of %s differs: %+v", h.name, r)
	}
}

// A testFleet has an embedded server.
type testFleet struct {
	dir, servers string
	alarms       chan mirror.Alarm
}

func startFleet(t testing.TB) *testFleet {
	f := &testFleet{dir: t.TempDir(), alarms: make(chan mirror.Alarm, 1000)}
	server := must(Embed(f.dir, "127.0.0.1:0"))
	t.Cleanup(server.Close)
	f.servers = server.Address()
	return f
}

func (f *testFleet) collect(t testing.TB, silence time.Duration) (stop func()) {
	ready, isReady := context.WithTimeout(t.Context(), time.Minute)
	stop = background(t, func(ctx context.Context) error {
		return Collect(ctx, CollectOptions{
			Dir: f.dir, Servers: f.servers, Silence: silence,
			OnReady: isReady, OnAlarm: func(a mirror.Alarm) { f.alarms <- a },
		})
	})
	<-ready.Done()
	return stop
}

func (f *testFleet) wantAlarm(t *testing.T, h *testHost, kind mirror.Kind, text string) {
	t.Helper()
	await(t, string(kind), func() bool { return len(f.alarms) > 0 })
	if a := <-f.alarms; a.Host != h.name || a.Kind != kind || !strings.Contains(a.Message, text) {
		t.Fatalf("got %+v, want %s of %s: %s", a, kind, h.name, text)
	}
}

func (f *testFleet) admin(t testing.TB) *collector {
	c := &collector{witnesses: &witnesses{credentials: must(readCredentials(filepath.Join(f.dir, credentialsFile)))}}
	c.stream = must(c.credentials.connect(f.servers))
	t.Cleanup(c.stream.Conn().Close)
	return c
}

func TestShippingResumesAndMendsLosses(t *testing.T) {
	t.Parallel()
	f := startFleet(t)
	stop := f.collect(t, 0)
	h := enroll(t, f.dir, "web1.example")
	h.write(3, 10)
	h.shipOnce(t, f.servers)
	h.wantMirrored(t, f.dir)

	stream := must(f.admin(t).stream.Stream(t.Context(), streamName))
	before := must(stream.Info(t.Context())).State.Msgs
	h.shipOnce(t, f.servers)
	if sent := must(stream.Info(t.Context())).State.Msgs - before; sent != 1 {
		t.Errorf("a shipper with nothing new sent %d messages, not just its heartbeat", sent)
	}

	// The stream loses a rotation, and a batch too large for one message.
	stop()
	must(ledger.RequestRotation(h.ledger))
	w := must(ledger.OpenWriter(h.ledger, false))
	check(errors.Join(w.Rotate(), w.Close()))
	h.write(1, 50_000)
	h.shipOnce(t, f.servers)
	h.write(2, 10)
	h.shipOnce(t, f.servers)
	check(stream.DeleteMsg(t.Context(), must(stream.Info(t.Context())).State.LastSeq-3))
	stop = f.collect(t, 0)
	h.ship(t, f.servers)
	h.wantMirrored(t, f.dir)

	// Old heartbeats that are read again are no rollback.
	stop()
	check(os.Remove(filepath.Join(f.dir, "position-1-of-1")))
	h.write(1, 1)
	f.collect(t, 0)
	h.wantMirrored(t, f.dir)

	check(Prune(f.dir, time.Now().Add(time.Hour), false, func(string, ledger.Pruning) {}))
	asLedger := must(ledger.Verify(h.mirror, h.key, ledger.VerifyOptions{}))
	if r := h.verify(f.dir); !r.Sound() || r.First == 0 || asLedger.Fault == nil {
		t.Errorf("a pruned mirror must verify, and only with the witness's key: %+v", r)
	}
}

func replace(dir, with string) {
	check(errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(with))))
}

func TestAlarms(t *testing.T) {
	t.Parallel()
	f := startFleet(t)
	f.collect(t, 0)
	for _, c := range []struct {
		kind   mirror.Kind
		text   string
		attack func(h *testHost, old string)
	}{
		{mirror.Rollback, "back to 20 records", func(h *testHost, old string) { replace(h.ledger, old) }},
		{mirror.Fork, "of 25 records", func(h *testHost, old string) {
			replace(h.ledger, old)
			h.write(1, 5)
		}},
		{mirror.Fork, "of 35 records", func(h *testHost, old string) {
			replace(h.ledger, old)
			h.write(4, 5)
		}},
		{mirror.Invalid, "another key", func(h *testHost, _ string) {
			check(os.RemoveAll(h.ledger))
			h.write(1, 5)
		}},
		{mirror.Invalid, "record 44: changed", func(h *testHost, _ string) {
			h.write(1, 5)
			path := must(filepath.Glob(h.ledger + "/records/*"))[0]
			edited := strings.Replace(string(must(os.ReadFile(path))), `"ino":1300044`, `"ino":1`, 1)
			check(os.WriteFile(path, []byte(edited), 0o600))
		}},
		{mirror.Gap, "records 40 to 2039 were pruned", func(h *testHost, _ string) {
			h.write(1, 2000)
			h.write(1, 1)
			check(must(ledger.PlanPruning(h.ledger, time.Now().Add(time.Hour))).Do(must(ledger.ReadPrivateKey(h.ledger))))
		}},
	} {
		h, old := enroll(t, f.dir, strings.NewReplacer(" ", "-", ":", "").Replace(c.text)), t.TempDir()
		h.write(2, 10)
		replace(old, h.ledger)
		h.write(2, 10)
		h.shipOnce(t, f.servers)
		h.wantMirrored(t, f.dir)
		c.attack(h, old)
		h.shipOnce(t, f.servers)
		f.wantAlarm(t, h, c.kind, c.text)
		if r := h.verify(f.dir); r.Fault != nil || r.Head.Size != 40 || r.Sound() == c.kind.Tampering() {
			t.Errorf("after %s the mirror gave %+v", c.kind, r)
		}
	}
}

func TestSilence(t *testing.T) {
	t.Parallel()
	f := startFleet(t)
	h := enroll(t, f.dir, "quiet")
	f.collect(t, 500*time.Millisecond)
	f.wantAlarm(t, h, mirror.Silent, "")
	stop := h.ship(t, f.servers)
	f.wantAlarm(t, h, mirror.Back, "")
	stop()
	f.wantAlarm(t, h, mirror.Silent, "")
}

func TestAHostCannotActAsAnother(t *testing.T) {
	t.Parallel()
	f := startFleet(t)
	f.collect(t, 0)
	intruder, victim := enroll(t, f.dir, "intruder"), enroll(t, f.dir, "victim")
	stranger := enroll(t, t.TempDir(), "victim")
	at := addressOf(f.admin(t).credentials.seed, victim.name, victim.key.Name())
	own := must(readCredentials(intruder.credentials))
	for name, try := range map[string]func(*nats.Conn) error{
		"publish":   func(c *nats.Conn) error { return c.Publish(at.subject(), nil) },
		"read":      func(c *nats.Conn) error { return c.Publish(at.lastMessage(), nil) },
		"resend":    func(c *nats.Conn) error { return c.Publish(at.resend(), nil) },
		"purge":     func(c *nats.Conn) error { return c.Publish("$JS.API.STREAM.PURGE."+streamName, nil) },
		"subscribe": func(c *nats.Conn) error { _, err := c.SubscribeSync("tracekit.>"); return err },
	} {
		conn := must(own.connect(f.servers)).Conn()
		check(errors.Join(try(conn), conn.Flush()))
		if !errors.Is(conn.LastError(), nats.ErrPermissionViolation) {
			t.Errorf("%s: %v", name, conn.LastError())
		}
		conn.Close()
	}

	foreign := must(readCredentials(stranger.credentials))
	if _, err := foreign.connect(f.servers); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("another fleet's host trusted the server: %v", err)
	}
	foreign.ca = own.ca
	if _, err := foreign.connect(f.servers); !errors.Is(err, nats.ErrAuthorization) {
		t.Errorf("the server took another fleet's host: %v", err)
	}

	// What reaches the stream under the victim's name, but not its token, is ignored.
	guessed := address{at.partition, strings.Repeat("0", len(at.token)), at.host}
	head := &nats.Msg{Subject: guessed.subject(), Header: nats.Header{kindHeader: {kindHead}}}
	must(f.admin(t).stream.PublishMsg(t.Context(), head))
	victim.shipOnce(t, f.servers)
	victim.wantMirrored(t, f.dir)
}
