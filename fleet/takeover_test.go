package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"tracekit/fleet/mirror"
)

// share runs one of two collectors in dir.
func (f *testFleet) share(t *testing.T, dir string, n int) (stop func()) {
	return background(t, func(ctx context.Context) error {
		return Collect(ctx, CollectOptions{
			Dir: dir, Servers: f.servers, Share: Share{n, 2}, Takeover: 1200 * time.Millisecond,
			OnAlarm: func(a mirror.Alarm) { f.alarms <- a },
		})
	})
}

// enrollIn enrolls a host that falls in a share.
func enrollIn(t *testing.T, dir, prefix string, share Share) *testHost {
	for n := 0; ; n++ {
		if name := fmt.Sprint(prefix, n); share.has(partitionOf(name)) {
			return enroll(t, dir, name)
		}
	}
}

func TestTakeoverAndReturnInOneFolder(t *testing.T) {
	t.Parallel()
	f := startFleet(t)
	h := enrollIn(t, f.dir, "host", Share{2, 2})
	h.ship(t, f.servers)
	stop := f.share(t, f.dir, 1)
	h.write(2, 10)
	h.wantMirrored(t, f.dir)

	f.share(t, f.dir, 2)
	h.write(2, 10)
	h.wantMirrored(t, f.dir)
	stop()
	h.write(2, 10)
	h.wantMirrored(t, f.dir)
}

func TestADeputyWithNoMirrorHoldsHostsToWhatWasWitnessed(t *testing.T) {
	t.Parallel()
	f, elsewhere := startFleet(t), t.TempDir()
	f.collect(t, 0)()
	honest := enrollIn(t, f.dir, "honest", Share{2, 2})
	forker, cutter := enrollIn(t, f.dir, "forker", Share{2, 2}), enrollIn(t, f.dir, "cutter", Share{2, 2})
	check(os.CopyFS(filepath.Join(elsewhere, mirror.HostsDir), os.DirFS(filepath.Join(f.dir, mirror.HostsDir))))
	for _, name := range []string{credentialsFile, witnessFile, mirror.WitnessKeyFile} {
		check(os.WriteFile(filepath.Join(elsewhere, name), must(os.ReadFile(filepath.Join(f.dir, name))), 0o600))
	}
	stop, admin, old := f.share(t, f.dir, 2), f.admin(t), map[*testHost]string{}
	memory := must(admin.credentials.bucket(t.Context(), admin.stream, "checkpoints", 0))
	for _, h := range []*testHost{honest, forker, cutter} {
		h.write(1, 10)
		old[h] = t.TempDir()
		replace(old[h], h.ledger)
		h.write(1, 10)
		h.shipOnce(t, f.servers)
		h.wantMirrored(t, f.dir)
		await(t, "a shared checkpoint", func() bool {
			entry, err := memory.Get(t.Context(), addressOf(admin.credentials.seed, h.name, h.key.Name()).key())
			return err == nil && string(entry.Value()) == string(must(os.ReadFile(filepath.Join(h.ledger, "checkpoint"))))
		})
		h.mirror = filepath.Join(elsewhere, mirror.MirrorsDir, h.name)
	}
	stop()
	check(must(admin.stream.Stream(t.Context(), streamName)).Purge(t.Context()))

	f.share(t, elsewhere, 1)
	honest.write(1, 10)
	honest.ship(t, f.servers)
	honest.wantMirrored(t, elsewhere)

	replace(forker.ledger, old[forker])
	forker.write(2, 7)
	forker.ship(t, f.servers)
	f.wantAlarm(t, forker, mirror.Fork, "another history")
	replace(cutter.ledger, old[cutter])
	cutter.ship(t, f.servers)
	f.wantAlarm(t, cutter, mirror.Rollback, "back to 10 records")
	if forker.witnessed() || cutter.witnessed() {
		t.Error("the deputy cosigned another history")
	}
}

func TestADroppedHostIsRefused(t *testing.T) {
	t.Parallel()
	dir, home := t.TempDir(), t.TempDir()
	check(Init(dir))
	check(Node{Name: "alone", Listen: "127.0.0.1:0", Home: home}.Configure(dir, home))
	server := must(Serve(filepath.Join(home, ServerConfigFile)))
	defer func() { server.Close() }()
	dropped, kept := enroll(t, dir, "dropped"), enroll(t, dir, "kept")
	first := must(readCredentials(dropped.credentials))
	second := must(parseCredentials(must(Enroll(dir, dropped.name, dropped.key))))
	conn := must(first.connect(server.Address())).Conn()
	defer conn.Close()

	check(Drop(dir, dropped.name, server.Address()))
	await(t, "the host is cut off", func() bool { return !conn.IsConnected() })
	// The server's configuration is still the one from before.
	server.Close()
	server = must(Serve(filepath.Join(home, ServerConfigFile)))
	for _, c := range []*credentials{first, second} {
		if _, err := c.connect(server.Address()); !errors.Is(err, nats.ErrAuthorization) {
			t.Errorf("a dropped host connects: %v", err)
		}
	}
	enrolledAgain := must(parseCredentials(must(Enroll(dir, dropped.name, dropped.key))))
	for _, c := range []*credentials{must(readCredentials(kept.credentials)), enrolledAgain} {
		must(c.connect(server.Address())).Conn().Close()
	}
	if Drop(dir, "stranger", server.Address()) == nil {
		t.Error("a host that was never enrolled was dropped")
	}
}
