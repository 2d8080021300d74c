package record

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"tracekit/internal/proc"
)

// ID names the run. A [Stop] with that name closes it.
func (s *Start) ID() string { return cmp.Or(s.Run, s.Time.UTC().Format(time.RFC3339Nano)) }

// Alive reports whether the process that stored the start still runs on this
// host. It is false if that cannot be known.
func (s *Start) Alive() bool {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	number, _, _ := strings.Cut(s.Process, "@")
	pid, err := strconv.Atoi(number)
	return err == nil && s.Boot == string(bytes.TrimSpace(boot)) && processName(pid) == s.Process
}

// processName returns PID@START for a living process, and else nothing.
func processName(pid int) string {
	p, lives := proc.Find(uint32(pid))
	if !lives {
		return ""
	}
	return fmt.Sprintf("%d@%d", p.PID, p.Start)
}
