package fleet

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/signer/ledger"
)

// TestMain also plays the processes that the cluster's test kills. They end
// when their standard input does, so that none outlives the test.
func TestMain(m *testing.M) {
	role := strings.Split(os.Getenv("FLEET_TEST_ROLE"), "\n")
	switch role[0] {
	case "node":
		must(Serve(role[1]))
	case "collector":
		options := CollectOptions{Dir: role[1], Servers: role[2], Buffer: 64 << 20}
		check(options.Share.Set(role[3]))
		go func() { check(Collect(context.Background(), options)) }()
	default:
		os.Exit(m.Run())
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
}

type process struct{ *exec.Cmd }

func (p process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

func spawn(t testing.TB, role ...string) process {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), "FLEET_TEST_ROLE="+strings.Join(role, "\n")), os.Stderr
	must(cmd.StdinPipe())
	check(cmd.Start())
	t.Cleanup(process{cmd}.kill)
	return process{cmd}
}

// freeAddresses are on a loopback address of their own, where no other test's
// connection takes the port before the server does.
func freeAddresses(n int) (addresses []string) {
	host := fmt.Sprintf("127.%d.%d.1:0", 1+rand.IntN(250), rand.IntN(250))
	for range n {
		listener := must(net.Listen("tcp", host))
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

func TestClusterLosesANodeAndACollector(t *testing.T) {
	t.Parallel()
	f := &testFleet{dir: t.TempDir()}
	check(Init(f.dir))
	addresses := freeAddresses(6)
	f.servers = strings.Join(addresses[:3], ",")
	nodes := map[string]process{}
	for n, cluster := 0, addresses[3:]; n < 3; n++ {
		node := Node{
			Name: fmt.Sprint("n", n), Listen: addresses[n], Cluster: cluster[n],
			Peers: slices.Delete(slices.Clone(cluster), n, n+1), Home: t.TempDir(),
		}
		check(node.Configure(f.dir, node.Home))
		nodes[node.Name] = spawn(t, "node", filepath.Join(node.Home, ServerConfigFile))
	}
	hosts, writers := make([]*testHost, 100), make([]*ledger.Writer, 100)
	for n := range hosts {
		hosts[n] = enroll(t, f.dir, fmt.Sprint("host", n))
		writers[n] = must(ledger.OpenWriter(hosts[n].ledger, false))
		defer writers[n].Close()
	}
	collector := spawn(t, "collector", f.dir, f.servers, "1/2")
	spawn(t, "collector", f.dir, f.servers, "2/2")
	for _, h := range hosts {
		options := h.options(f.servers)
		options.Interval, options.Heartbeat = 200*time.Millisecond, 2*time.Second
		background(t, func(ctx context.Context) error { return Ship(ctx, options) })
	}
	for _, h := range hosts {
		await(t, "a first checkpoint", h.witnessed)
	}
	admin, leader := f.admin(t), ""
	await(t, "a stream with a leader and two replicas", func() bool {
		stream, err := admin.stream.Stream(t.Context(), streamName)
		if err == nil && len(stream.CachedInfo().Cluster.Replicas) == 2 {
			leader = stream.CachedInfo().Cluster.Leader
		}
		return leader != ""
	})

	for round := range 4 {
		for n, h := range hosts {
			h.commit(writers[n], 1, 1+n)
			if round == 1 && n == 50 {
				await(t, "records to flow", func() bool { head, _ := ledger.Head(hosts[0].mirror); return head.Size > 0 })
				collector.kill()
				nodes[leader].kill()
			}
		}
		if round == 2 {
			spawn(t, "collector", f.dir, f.servers, "1/2")
		}
	}
	for _, h := range hosts {
		h.wantMirrored(t, f.dir)
	}
}
