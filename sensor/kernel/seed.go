package kernel

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/cilium/ebpf/link"

	"tracekit/bpf"
	"tracekit/sensor"
)

// seed brings the processes that are already running into scope, and returns
// those whose fork is not still to be read, parents first.
func (s *Sensor) seed() ([]sensor.Effect, error) {
	listing, err := s.iterate("seed")
	if err != nil {
		return nil, fmt.Errorf("list the running processes: %w", err)
	}
	var running []sensor.Effect
	var pending []chan []byte
	seen := map[sensor.ProcessID]bool{}
	for len(listing) > 0 {
		aligned := slices.Clone(listing[:min(len(listing), 32<<10)])
		_, rest := split(aligned)
		listing = listing[len(aligned)-len(rest):]
		var e sensor.Effect
		s.decode(&e, aligned)
		if header(aligned).Time > s.reached || seen[e.Process] {
			continue
		}
		seen[e.Process] = true
		running = append(running, e)
		argv := make(chan []byte, 1)
		pending = append(pending, argv)
		go func() { argv <- commandLine(header(aligned).Value) }()
	}

	// A process can make a read of its memory hang.
	late := make(chan struct{})
	defer time.AfterFunc(2*time.Second, func() { close(late) }).Stop()
	for i, argv := range pending {
		var text []byte
		select {
		case text = <-argv:
		case <-late:
			if len(argv) > 0 {
				text = <-argv
			}
		}
		running[i].Argv = words(text)
		if len(text) == 0 || len(text) == int(bpf.SensorLimitLIMIT_ARGV) {
			running[i].Fidelity = sensor.Cut
		}
	}
	slices.SortFunc(running, func(a, b sensor.Effect) int { return cmp.Compare(a.Process.Start, b.Process.Start) })
	return running, nil
}

// Processes returns what effects call each process, by its pid in the caller's namespace.
func (s *Sensor) Processes() (map[uint32]sensor.ProcessID, error) {
	listing, err := s.iterate("identities")
	ids := map[uint32]sensor.ProcessID{}
	for who := range slices.Chunk(listing, binary.Size(bpf.SensorIdentity{})) {
		var id bpf.SensorIdentity
		if _, err := binary.Decode(who, binary.NativeEndian, &id); err != nil {
			return nil, err
		}
		ids[id.LocalPid] = sensor.ProcessID{PID: id.Pid, Start: id.Start}
	}
	return ids, err
}

// iterate runs a program over every task, and returns what it wrote.
func (s *Sensor) iterate(program string) ([]byte, error) {
	iterator, err := link.AttachIter(link.IterOptions{Program: s.Programs[program]})
	if err != nil {
		return nil, err
	}
	defer iterator.Close()
	out, err := iterator.Open()
	if err != nil {
		return nil, err
	}
	defer out.Close()
	return io.ReadAll(out)
}

func commandLine(pid uint32) []byte {
	file, err := os.Open(fmt.Sprintf("/proc/%d/cmdline", pid))
	if err != nil {
		return nil
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, int64(bpf.SensorLimitLIMIT_ARGV))) // the process may have ended
	return text
}
