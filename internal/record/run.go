package record

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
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
	// These are fields 3 and 22 of proc_pid_stat(5), counted from after the program's name.
	const state, startTime = 0, 19
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= startTime || fields[state] == "Z" {
		return ""
	}
	return fmt.Sprintf("%d@%s", pid, fields[startTime])
}
