package falco

import (
	"fmt"
	"strings"

	"tracekit/sensor/internal/stream"
)

const rulesHead = `# Makes Falco report every effect of uid %[2]d, and of its login sessions under sudo.
# Save it in /etc/falco/rules.d/, and set in falco.yaml:
#   json_output: true
#   priority: informational     # or debug, which also reports dropped events
#   rule_matching: all          # or an earlier rule hides these
#   buffer_format_base64: true  # or a command of several lines is known only to its first
# Keep the names: they tell tracekit that the log holds every such effect.
- macro: %[1]s_user_%[2]d
  condition: (user.uid = %[2]d or user.loginuid = %[2]d)
`

const ruleText = `
- rule: %[1]s %[3]s %[2]d
  desc: Evidence for tracekit, not an alert
  condition: %[4]s and %[1]s_user_%[2]d
  output: "%[3]s %[5]s"
  priority: INFORMATIONAL
  tags: [%[1]s]
`

const (
	processFields = "evt.type user.uid proc.pid proc.ppid proc.pid.ts proc.exepath thread.ismain"
	argvFields    = "proc.exe proc.exeline proc.cmdnargs evt.arg.args"
	socketFields  = "evt.rawres fd.type fd.l4proto fd.name fd.sip fd.sport"
)

// rules test evt.rawres, which only the exit of a syscall has, as evt.dir is deprecated.
// Falco exits if it has to print the evt.rawarg of an error number, such as a status, as JSON.
var rules = []struct{ name, condition, fields string }{
	{"fork", "evt.type in (fork, vfork, clone, clone3) and evt.rawres = 0 and thread.ismain = true", "evt.rawres"},
	{"exec", "evt.type in (execve, execveat) and evt.rawres = 0", argvFields + " proc.name proc.cwd"},
	{"exit", "evt.type = procexit and thread.ismain = true", "evt.arg.status"},
	{
		"connect",
		"evt.type = connect and evt.rawres exists and fd.type in (ipv4, ipv6, unix)",
		socketFields + " evt.arg.addr",
	},
	{
		"send",
		"evt.type in (sendto, sendmsg, sendmmsg) and evt.rawres exists and fd.l4proto = udp and fd.name_changed = true",
		socketFields,
	},
	{"listen", "evt.type = listen and evt.rawres = 0", socketFields},
	{
		"write",
		"(evt.type = creat or evt.type in (open, openat, openat2, open_by_handle_at) and (evt.is_open_write = true" +
			" or evt.arg.flags contains O_F_CREATED or evt.arg.flags contains O_TRUNC))" +
			" and evt.rawres >= 0 and fd.name != /dev/null",
		"fd.name fs.path.nameraw evt.arg.flags",
	},
	{"node", "evt.type in (mknod, mknodat) and evt.rawres = 0", "evt.arg.path evt.rawarg.path"},
	{
		"path",
		"evt.type in (unlink, unlinkat, rmdir, mkdir, mkdirat, chmod, fchmod, fchmodat) and evt.rawres = 0",
		"fs.path.name fs.path.nameraw evt.arg.flags",
	},
	{
		"pair",
		"evt.type in (rename, renameat, renameat2, link, linkat, symlink, symlinkat) and evt.rawres = 0",
		"fs.path.source fs.path.sourceraw fs.path.target fs.path.targetraw evt.arg.oldpath evt.arg.newpath " +
			"evt.arg.flags",
	},
	// Falco knows only the names of the first two, not their arguments or results.
	{"blind", "(evt.type in (truncate, fchmodat2) or evt.type = io_uring_setup and evt.rawres >= 0)", "evt.rawres"},
}

// Rules returns the Falco rules that cover uid.
func Rules(uid uint32) string {
	var b strings.Builder
	fmt.Fprintf(&b, rulesHead, stream.Mark, uid)
	for _, r := range rules {
		output := "%" + strings.ReplaceAll(processFields+" "+r.fields, " ", " %")
		fmt.Fprintf(&b, ruleText, stream.Mark, uid, r.name, r.condition, output)
	}
	return b.String()
}
