package fleet

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"tracekit/fleet/mirror"
	"tracekit/signer/ledger"
)

// BenchmarkCollect times one collector as it drains a stream that 100 hosts have
// filled, until every mirror is durable and cosigned. The server shares the process.
func BenchmarkCollect(b *testing.B) {
	for _, shape := range [][2]int{{10, 1000}, {100, 10}} {
		b.Run(fmt.Sprintf("batch=%d", shape[1]), func(b *testing.B) {
			const hosts = 100
			f := startFleet(b)
			f.collect(b, 0)()
			all := make([]*testHost, hosts)
			var filling sync.WaitGroup
			for n := range all {
				h := enroll(b, f.dir, fmt.Sprint("host", n))
				all[n] = h
				filling.Go(func() {
					h.write(shape[0], shape[1])
					h.shipOnce(b, f.servers)
				})
			}
			filling.Wait()
			stored := must(f.admin(b).stream.Stream(b.Context(), streamName)).CachedInfo().State.Bytes
			for b.Loop() {
				stop := f.collect(b, 0)
				for _, h := range all {
					await(b, "witnessed", h.witnessed)
				}
				stop()
				b.StopTimer()
				check(os.RemoveAll(filepath.Join(f.dir, mirror.MirrorsDir)))
				check(os.Remove(filepath.Join(f.dir, "position-1-of-1")))
				b.StartTimer()
			}
			b.ReportMetric(float64(stored)/float64(hosts*shape[0]*shape[1]), "stream-B/record")
			b.ReportMetric(float64(b.N*hosts*shape[0]*shape[1])/b.Elapsed().Seconds(), "records/s")
		})
	}
}

// usage returns the CPU time and the resident bytes of a process.
func (p process) usage() (cpu time.Duration, resident float64) {
	fields := strings.Fields(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.Process.Pid)))))
	var user, system time.Duration
	must(fmt.Sscan(strings.Join([]string{fields[13], fields[14], fields[23]}, " "), &user, &system, &resident))
	return (user + system) * 10 * time.Millisecond, resident * float64(os.Getpagesize())
}

// BenchmarkTrickle gives the costs that size a fleet: those of a connected host,
// and of a message with one small batch. The server and the collector are
// processes of their own.
func BenchmarkTrickle(b *testing.B) {
	const hosts, records = 1000, 10
	f := &testFleet{dir: b.TempDir(), servers: freeAddresses(1)[0]}
	node := Node{Name: "alone", Listen: f.servers, Home: b.TempDir()}
	check(Init(f.dir))
	check(node.Configure(f.dir, node.Home))
	processes := map[string]process{
		"server":    spawn(b, "node", filepath.Join(node.Home, ServerConfigFile)),
		"collector": spawn(b, "collector", f.dir, f.servers, "1/1"),
	}
	writers := map[*testHost]*ledger.Writer{}
	for n := range hosts {
		h := enroll(b, f.dir, fmt.Sprint("host", n))
		writers[h] = must(ledger.OpenWriter(h.ledger, false))
		defer writers[h].Close()
		background(b, func(ctx context.Context) error {
			return Ship(ctx, ShipOptions{Ledger: h.ledger, Credentials: h.credentials, Servers: f.servers})
		})
	}
	round := func() {
		for h, w := range writers {
			h.commit(w, 1, records)
		}
		for h := range writers {
			await(b, "witnessed", h.witnessed)
		}
	}
	round()
	before := map[string]time.Duration{}
	for name, p := range processes {
		before[name], _ = p.usage()
	}
	stream := must(f.admin(b).stream.Stream(b.Context(), streamName))
	stored := stream.CachedInfo().State.Bytes
	for b.Loop() {
		round()
	}
	messages := float64(hosts * b.N)
	for name, p := range processes {
		cpu, resident := p.usage()
		b.ReportMetric(float64((cpu-before[name]).Microseconds())/messages, name+"-cpu-µs/message")
		b.ReportMetric(resident/hosts/1024, name+"-KiB/host")
	}
	b.ReportMetric(float64(must(stream.Info(b.Context())).State.Bytes-stored)/messages, "stream-B/message")
}
