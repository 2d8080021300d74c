package query

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"tracekit/internal/config"
	"tracekit/report"
)

// minFree is less room than one batch of records may need.
const minFree = 1 << 20

// stalled says why a watch that is alive may not be storing what happens, or nothing.
// Such a watch cannot say so in the ledger until it is over.
func (s *source) stalled(run *report.Run) string {
	if s.isMirror() {
		return ""
	}
	var disk syscall.Statfs_t
	if syscall.Statfs(s.Dir, &disk) == nil && disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < minFree {
		return "its disk is full"
	}
	pid, _, _ := strings.Cut(run.Process, "@")
	if status, _ := os.ReadFile("/proc/" + pid + "/status"); bytes.Contains(status, []byte("\nState:\tT")) {
		return "it is suspended"
	}
	var service struct{ Failing bool }
	state, _ := os.ReadFile(filepath.Join(s.Dir, "..", config.ServiceState))
	if run.Mode == "service" && json.Unmarshal(state, &service) == nil && service.Failing {
		return "the signer takes no records"
	}
	return ""
}
