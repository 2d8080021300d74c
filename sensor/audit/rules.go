package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/elastic/go-libaudit/v2/auparse"

	"tracekit/sensor/internal/stream"
)

const rulesHead = `## Makes Linux audit log every effect of uid %d, and of its login sessions under sudo.
## Save it as /etc/audit/rules.d/tracekit.rules and run: augenrules --load
## That name sorts after audit.rules, whose smaller -b would win. The rules still come first.
## By default auditd keeps only 5 logs of 8 MB: raise max_log_file in auditd.conf, or follow the log.
## Remove any "-a task,never" rule, which turns all of these off.
## Keep the key: it tells tracekit that the log holds every such effect.
-b 32768
`

// An abi is one way of making syscalls on a machine.
type abi struct {
	rule, table string
	directory   int // O_DIRECTORY
}

var abis = map[string][]abi{
	"amd64": {{"b64", "x86_64", 0o200000}, {"b32", "i386", 0o200000}},
	"arm64": {{"b64", "aarch64", 0o40000}, {"b32", "arm", 0o40000}},
}

// Rules returns the audit rules that cover uid on a machine of that GOARCH.
func Rules(uid uint32, goarch string) (string, error) {
	if abis[goarch] == nil {
		return "", fmt.Errorf("there are no audit rules for %s, only for amd64 and arm64", goarch)
	}
	var b strings.Builder
	fmt.Fprintf(&b, rulesHead, uid)
	for _, abi := range abis[goarch] {
		known := slices.Collect(maps.Values(auparse.AuditSyscalls[abi.table]))
		known = append(known, "452") // fchmodat2, which auditctl 3 knows only by number
		unknown := func(name string) bool { return !slices.Contains(known, name) }
		// Opening a directory is no effect, but it gives a name to later calls relative to it.
		opens := 0o1103 | abi.directory // O_WRONLY, O_RDWR, O_CREAT and O_TRUNC
		for _, rule := range []struct{ syscalls, filter string }{
			{"execve execveat fork vfork clone clone3 io_uring_setup", " -F success=1"},
			{"exit_group connect bind listen", ""},
			{"sendto sendmsg sendmmsg", " -F saddr_fam=2"},
			{"sendto sendmsg sendmmsg", " -F saddr_fam=10"},
			{"open", fmt.Sprintf(" -F a1&%#x -F success=1", opens)},
			{"openat", fmt.Sprintf(" -F a2&%#x -F success=1", opens)},
			{"openat2 creat truncate mknod mknodat rename renameat renameat2 unlink unlinkat rmdir mkdir mkdirat " +
				"link linkat symlink symlinkat chmod fchmod fchmodat 452", " -F success=1"},
		} {
			names := slices.DeleteFunc(strings.Fields(rule.syscalls), unknown)
			for _, user := range []string{"uid", "auid"} {
				if len(names) > 0 {
					fmt.Fprintf(&b, "-A always,exit -F arch=%s -S %s%s -F %s=%d -k %s\n",
						abi.rule, strings.Join(names, ","), rule.filter, user, uid, stream.Mark)
				}
			}
		}
	}
	return b.String(), nil
}
