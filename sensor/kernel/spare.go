package kernel

import (
	"compress/gzip"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cilium/ebpf"
	"golang.org/x/sys/unix"

	"tracekit/bpf"
)

// preemptible reports whether this kernel switches tasks in the middle of its own code.
func preemptible() bool {
	cmdline, _ := os.ReadFile("/proc/cmdline")
	return preempts(string(cmdline), kernelConfig)
}

func preempts(cmdline string, config func() []byte) bool {
	if at := strings.LastIndex(" "+cmdline, " preempt="); at >= 0 {
		return strings.HasPrefix(cmdline[at:], "preempt=full") || strings.HasPrefix(cmdline[at:], "preempt=lazy")
	}
	return regexp.MustCompile(`CONFIG_PREEMPT(_LAZY|_RT)?=y`).Match(config())
}

// kernelConfig returns nothing if the host does not publish it.
func kernelConfig() (text []byte) {
	packed, err := os.Open("/proc/config.gz")
	if err != nil {
		var host unix.Utsname
		_ = unix.Uname(&host) // it cannot fail
		text, _ = os.ReadFile("/boot/config-" + unix.ByteSliceToString(host.Release[:]))
		return text
	}
	defer packed.Close()
	if r, err := gzip.NewReader(packed); err == nil {
		text, _ = io.ReadAll(r)
	}
	return text
}

// reports is true of the programs that are hooks in the sense of bpf/spare.h.
func reports(name string) bool {
	return !slices.Contains([]string{"identify", "identities", "seed"}, name) && !strings.HasPrefix(name, "tp_witness")
}

// loadSpares loads a second copy of each hook, which shares the maps of first.
func loadSpares(
	spec *ebpf.CollectionSpec, first *ebpf.Collection, options ebpf.CollectionOptions,
) (*ebpf.Collection, error) {
	spec = spec.Copy()
	maps.DeleteFunc(spec.Programs, func(name string, _ *ebpf.ProgramSpec) bool { return !reports(name) })
	options.MapReplacements = maps.Clone(first.Maps)
	maps.DeleteFunc(options.MapReplacements, func(name string, _ *ebpf.Map) bool { return name[0] == '.' })
	if err := spec.Variables["own_role"].Set(bpf.SensorRoleROLE_SPARE); err != nil {
		return nil, err
	}
	return ebpf.NewCollectionWithOptions(spec, options)
}

// missed returns how often the kernel skipped a hook, less how often its spare stood
// in. It wraps. It is too high while a task is between the two, and may be too low unless steady.
func (p *programs) missed() (total uint32, steady bool) {
	before := p.covered()
	for name, program := range p.Programs {
		if !reports(name) {
			continue
		}
		if stats, err := program.Stats(); err == nil {
			total += uint32(stats.RecursionMisses)
		}
	}
	after := p.covered()
	return total - after, after == before
}

func (p *programs) covered() (n uint32) {
	if count := p.spares.Variables["covered"]; count != nil {
		_ = count.Get(&n) // with zero, every skip is a loss
	}
	return n
}

// newMisses reports whether more hooks have been missed since it was last called.
func (p *programs) newMisses() bool {
	missed, steady := p.missed()
	for pause := time.Millisecond; int32(missed-p.misses) > 0 && pause < 10*time.Millisecond; pause *= 2 {
		time.Sleep(pause) // a spare may be about to run
		missed, steady = p.missed()
	}
	more := int32(missed-p.misses) > 0
	if more || steady {
		p.misses = missed
	}
	return more
}
