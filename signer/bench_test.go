package signer

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

var bigLedger = flag.Int("records", 1_000_000, "the size of the ledger that benchmarks read")

// effects returns records as a build makes them: 4 in 5 are file effects, and
// the rest start and end compilers.
func effects(n int) (records [][]byte) {
	random := rand.New(rand.NewPCG(1, 1))
	e := sensor.Effect{Time: time.Unix(1_800_000_000, 0), UID: 1000}
	e.Parent = sensor.ProcessID{PID: 4000, Start: 81_234_567_890}
	e.Process = e.Parent
	for i := range n {
		step := time.Duration(random.IntN(400_000))
		e = sensor.Effect{Time: e.Time.Add(step), UID: e.UID, Parent: e.Parent, Process: e.Process}
		path := fmt.Sprintf("/home/dev/app/build/pkg%d/%08x.o", random.IntN(40), random.Uint32())
		switch i % 15 {
		case 0:
			e.Kind, e.Process = sensor.Fork, sensor.ProcessID{PID: e.Process.PID + 1, Start: e.Process.Start + uint64(15*step)}
		case 1:
			e.Kind, e.Path, e.Cwd = sensor.Exec, "/usr/bin/gcc", "/home/dev/app"
			e.Argv = []string{"gcc", "-O2", "-Wall", "-c", "src/main.c", "-o", path}
		case 14:
			e.Kind = sensor.Exit
		default:
			e.Kind, e.Path, e.File = sensor.Write, path, sensor.FileID{Dev: 2049, Ino: 1_300_000 + uint64(i)}
		}
		line := fmt.Appendf(nil, `{"type":"effect","root":"4000.81234567890","effect":%s}`, must(e.MarshalJSON()))
		records = append(records, line)
	}
	return records
}

// fill appends n records, in actions of 100 effects and sessions of 1,000 actions.
func fill(s Signer, records [][]byte, n int) {
	var root, topic string
	for i := range n {
		if i%100 == 0 {
			root = fmt.Sprint(i)
			topic = session.RootTopic(root)
		}
		if i%100 == 99 {
			verdict := fmt.Appendf(nil, `{"type":"verdict","verdict":{"roots":[%q]}}`, root)
			check(s.Append(session.Topic(fmt.Sprint(i/100_000)), verdict))
		} else {
			check(s.Append(topic, records[i%len(records)]))
		}
	}
	check(s.Close())
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measure reports the rate and the CPU time of work on n records.
func measure(b *testing.B, n int, work func()) {
	start := cpuTime()
	for b.Loop() {
		work()
	}
	b.ReportMetric(float64(n*b.N)/b.Elapsed().Seconds(), "records/s")
	b.ReportMetric(float64(cpuTime()-start)/float64(n*b.N), "cpu-ns/record")
}

// BenchmarkAppend includes every fsync, and the compression of every segment.
func BenchmarkAppend(b *testing.B) {
	const n = 1_000_000
	records := effects(50_000)
	b.Run("embedded", func(b *testing.B) {
		var dir string
		measure(b, n, func() {
			dir = b.TempDir()
			fill(must(Open(dir, Options{})), records, n)
		})
		var size int64
		check(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
			size += must(entry.Info()).Size()
			return err
		}))
		b.ReportMetric(float64(size)/n, "disk-B/record")
		b.ReportMetric(float64(len(bytes.Join(records, nil))/len(records)), "text-B/record")
	})
	b.Run("socket", func(b *testing.B) {
		path := serve(b, b.TempDir(), Options{})
		measure(b, n, func() { fill(must(Dial(b.Context(), path, Options{})), records, n) })
	})
}

func BenchmarkRead(b *testing.B) {
	dir := b.TempDir()
	fill(must(Open(dir, Options{})), effects(50_000), *bigLedger)
	key := must(ledger.ReadPublicKey(filepath.Join(dir, ledger.PublicKeyFile)))
	b.Run("verify", func(b *testing.B) {
		measure(b, *bigLedger, func() {
			if result := must(ledger.Verify(dir, key, ledger.VerifyOptions{})); result.Fault != nil {
				b.Fatal(result.Fault)
			}
		})
	})
	b.Run("reopen", func(b *testing.B) {
		for b.Loop() {
			check(must(Open(dir, Options{})).Close())
		}
	})
}
