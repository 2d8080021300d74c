package tetragon_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/sensor/importer"
	"tracekit/sensor/internal/logtest"
)

// A proc is a program that began some milliseconds into the log.
type proc struct {
	pid, at        int
	flags, command string
	parent         *proc
}

func stamp(ms int) string {
	return time.Date(2026, 3, 4, 12, 0, 0, ms*1e6, time.UTC).Format(time.RFC3339Nano)
}

func (p *proc) id() string {
	if p == nil {
		return ""
	}
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "host:%d:%d", p.at, p.pid))
}

func (p *proc) String() string {
	if p == nil {
		return "null"
	}
	binary, arguments, _ := strings.Cut(p.command, " ")
	quoted, _ := json.Marshal(arguments)
	return fmt.Sprintf(`{"exec_id":%q,"pid":%d,"uid":%d,"cwd":"/w","binary":%q,"arguments":%s,`+
		`"flags":%q,"start_time":%q,"parent_exec_id":%q}`,
		p.id(), p.pid, min(p.pid-1, 1)*1000, binary, quoted, p.flags, stamp(p.at), p.parent.id())
}

func (p *proc) event(name string, at int, rest string) string {
	return fmt.Sprintf(`{%q:{"process":%v,"parent":%v%s},"node_name":"host","time":%q}`,
		name, p, p.parent, rest, stamp(at))
}

func (p *proc) exec() string                    { return p.event("process_exec", p.at, "") }
func (p *proc) exit(at int, rest string) string { return p.event("process_exit", at, rest) }
func (p *proc) spawn(pid, at int, command string) *proc {
	return &proc{pid, at, "execve clone", command, p}
}
func (p *proc) become(at int, command string) *proc { return &proc{p.pid, at, "execve", command, p} }
func (p *proc) fork(pid, at int) *proc              { return &proc{pid, at, "execve", p.command, p} }

func (p *proc) hook(at int, function, args, rest string) string {
	return p.event("process_kprobe", at, fmt.Sprintf(`,"function_name":%q,"args":[%s]%s`, function, args, rest))
}

var (
	initial = &proc{1, -9e6, "procFS", "/sbin/init", nil}
	agent   = initial.spawn(100, -5000, "/bin/agent")
	shell   = agent.spawn(200, 0, `/bin/sh -c "make "all of it" && nohup serve 80 &"`)
)

const shellExec = `exec 200 /bin/sh ["/bin/sh" "-c" "make \"all of it\" && nohup serve 80 &"] joined`

func read(t *testing.T, lines ...string) logtest.Result {
	t.Helper()
	return logtest.Read(t, importer.Options{}, lines...)
}

func TestOneProcessAcrossExecs(t *testing.T) {
	last := shell.become(5, "/proc/self/exe x").become(6, "/w/run.sh ./run.sh y")
	read(t, shell.exec(), last.parent.exec(), last.exec(),
		last.exit(9, `,"status":3`), agent.exit(10, `,"signal":"SIGKILL"`)).Expect(t, `
		start exec
		running 100<1 /bin/agent
		fork 200<100 inferred
		`+shellExec+`
		exec 200 /bin/sh ["/proc/self/exe" "x"] joined
		exec 200 /w/run.sh ["/w/run.sh" "./run.sh" "y"] joined ./run.sh
		start exec,exit
		exit 200 3
		exit 100 137 signaled
		stop`)
}

func TestAncestry(t *testing.T) {
	orphan := initial.spawn(203, 20, "/bin/nohup serve 80")
	for name, c := range map[string]struct {
		log  []string
		want string
	}{
		"forks that never exec": {
			[]string{shell.fork(201, 1).fork(202, 2).spawn(203, 3, "/bin/make").exec()},
			"fork 201<200 inferred,guessed\nfork 202<201 inferred\nfork 203<202 inferred"},
		"orphan seen before": {
			[]string{shell.fork(203, 1).hook(2, "cap_capable", "", ""), shell.exit(10, ""), orphan.exec()},
			"fork 203<200 inferred"},
		"orphan that a shell names": {
			[]string{agent.spawn(201, 1, "/bin/git").exec(), shell.exit(10, ""),
				agent.spawn(201, 1, "/bin/git").exit(11, ""), orphan.exec()},
			"fork 201<100 inferred\nfork 203<200 inferred,guessed"},
		"service started long after": {
			[]string{shell.exit(10, ""), initial.spawn(203, 60e3, "/bin/nohup serve 80").exec()},
			"fork 203<1 inferred"},
		"pid reused, exit lost": {
			[]string{shell.spawn(201, 1, "/bin/a").exec(), agent.spawn(201, 900, "/bin/b").exec()},
			"fork 201<200 inferred\nfork 201'<100 inferred"},
		"parent matches nothing": {
			[]string{strings.Replace((&proc{pid: 397223}).spawn(9000, 1, "/bin/a").exec(), `"parent":`, `"x":`, 1)},
			"fork 9000<397223 inferred"},
	} {
		t.Run(name, func(t *testing.T) {
			read(t, append([]string{shell.exec()}, c.log...)...).Expect(t, "fork 200<100 inferred\n"+c.want, sensor.Fork)
		})
	}
}

func TestLateLines(t *testing.T) {
	bare := fmt.Sprintf(`{"process_exit":{"process":{"pid":200,"start_time":%q}},"node_name":"host","time":%q}`,
		stamp(0), stamp(29e3))
	read(t, bare, shell.exec()).Expect(t, shellExec+"\nexit 200 0", sensor.Exec, sensor.Exit)
}

func TestLostExecIsInferred(t *testing.T) {
	read(t, shell.exec(), shell.spawn(201, 1, "/bin/a").exit(2, ""),
		shell.become(3, "/bin/b").exit(4, "")).Expect(t, shellExec+`
		exec 201 /bin/a ["/bin/a"] joined inferred
		exec 200 /bin/b ["/bin/b"] joined inferred`, sensor.Exec)
}

func TestScannedProcessesDoNotExtendTheWatchedTime(t *testing.T) {
	old := &proc{100, -8e6, "procFS auid", "/bin/agent", initial}
	r := read(t, old.exec(), old.spawn(200, 0, "/bin/a").exec(), old.exec(), old.spawn(201, 90e3, "/bin/b").exec())
	r.Expect(t, `
		running 1<0 /sbin/init
		running 100<1 /bin/agent
		loss 0 Tetragon restarted`, sensor.Running, sensor.Loss)
	if got := r.Effects[0].Time.Format(time.RFC3339Nano); got != stamp(0) {
		t.Errorf("starts at %s", got)
	}
}

func TestUntimedRecordsDoNotExtendTheWatchedTime(t *testing.T) {
	r := read(t, `{"process_exit":{"process":{"pid":7}}}`, shell.exec())
	r.Expect(t, "start exec\nstart exec,exit\nstop\nstart exec,exit\nstop", sensor.Start, sensor.Stop)
}

func TestHooks(t *testing.T) {
	const file, dir = `{"file_arg":{"path":"/w/f"}}`, `{"path_arg":{"path":"/w"}},{"string_arg":"n"}`
	for _, c := range []struct{ function, args, rest, want string }{
		{"security_file_open", file + `,{"uint_arg":577}`, "", "write 200 /w/f created,truncated"},
		{"security_file_open", file + `,{"uint_arg":32768}`, "", ""},
		{"security_file_open", `{"file_arg":{"path":"/dev/null"}},{"uint_arg":1}`, "", ""},
		{"security_file_open", `{"file_arg":{"permission":"-rwx------"}},{"uint_arg":2}`, "", ""},
		{"security_file_open", `{"file_arg":{"path":"a/f","flags":"unresolvedPathComponents"}},{"uint_arg":1}`,
			"", "write 200 a/f unresolved"},
		{"security_file_permission", `{"file_arg":{"path":"w/f"}},{"int_arg":2}`, "", "write 200 /w/f"},
		{"security_file_permission", file + `,{"int_arg":4}`, "", ""},
		{"security_file_permission", file + `,{"int_arg":2}`, `,"return":{"int_arg":-13}`, ""},
		{"security_file_permission", file + `,{"int_arg":2}`, `,"action":"KPROBE_ACTION_SIGKILL"`, ""},
		{"security_mmap_file", file + `,{"uint_arg":3},{"int_arg":2}`, "", ""},
		{"security_path_rmdir", dir, "", "unlink 200 /w/n dir"},
		{"security_path_rename", dir + "," + `{"path_arg":{"path":"/"}},{"string_arg":"m"}`, "", "rename 200 /w/n /m"},
		{"__arm64_sys_openat", `{"int_arg":-100},{"string_arg":"/proc/self/fd/7/x"},{"size_arg":"1"}`,
			"", "write 200 /proc/self/fd/7/x unresolved"},
		{"tcp_connect", `{"sock_arg":{"protocol":"IPPROTO_TCP","saddr":"::1","daddr":"::ffff:192.0.2.1","dport":443}}`,
			"", "connect 200 tcp 192.0.2.1:443"},
		{"security_socket_connect", `{"sockaddr_arg":{"family":"AF_NETLINK","addr":"invalid IP"}}`, "", ""},
	} {
		r := read(t, shell.exec(), shell.hook(1, c.function, c.args, c.rest))
		r.Expect(t, c.want, sensor.Write, sensor.Unlink, sensor.Rename, sensor.Connect)
		r.Expect(t, "start exec", sensor.Start)
	}
}

func TestChangeIsAnEffectOrALoss(t *testing.T) {
	const file, loss = `{"file_arg":{"path":"/w/f"}}`, "loss 0 Tetragon event without the arguments that it needs"
	for _, c := range []struct{ function, args, want string }{
		{"__x64_sys_write", file + `,{"bytes_arg":"YQ=="},{"size_arg":"1"}`, "write 200 /w/f"},
		{"vfs_write", file, "write 200 /w/f"},
		{"__x64_sys_pwrite64", `{"int_arg":3},{"bytes_arg":"YQ=="}`, loss},
		{"security_file_open", file, loss},
		{"security_file_permission", `{"error_arg":{"Message":"14"}},{"int_arg":2}`, loss},
		{"security_mmap_file", file + `,{"uint_arg":3}`, loss},
		{"security_inode_unlink", `{"path_arg":{"path":"/f"}}`, loss},
		{"__x64_sys_renameat2", `{"int_arg":-100},{"string_arg":"/w/f"}`, loss},
		{"security_socket_connect", `{"error_arg":{}}`, loss},
		{"__x64_sys_readlinkat", `{"string_arg":"/w/f"}`, ""},
		{"security_socket_create", "", ""},
	} {
		read(t, shell.exec(), shell.hook(1, c.function, c.args, "")).Expect(t, c.want, sensor.Write, sensor.Loss)
	}
	nobody := `{"process_kprobe":{"function_name":"vfs_write","args":[` + file + `]},"time":"` + stamp(1) + `"}`
	read(t, shell.exec(), nobody).Expect(t, "loss 1 event without a process", sensor.Write, sensor.Loss)
}

func TestLoss(t *testing.T) {
	marker := func(body string, at int) string { return fmt.Sprintf(`{%s,"time":%q}`, body, stamp(at)) }
	r := read(t, shell.exec(), marker(`"rate_limit_info":{"number_of_dropped_process_events":"42"}`, 1),
		marker(`"process_throttle":{"type":"THROTTLE_START"}`, 2), marker(`"process_throttle":{"type":"THROTTLE_STOP"}`, 9),
		shell.exit(10, "")[:90], shell.exit(11, ""))
	r.Expect(t, `
		loss 42 export rate limit
		loss 0 cgroup throttled
		loss 0 cgroup throttled
		loss 1 damaged log lines`, sensor.Loss)
	if fmt.Sprint(r.Bad) != "[5: the JSON object is cut short]" {
		t.Errorf("bad lines %q", r.Bad)
	}
}

func FuzzLog(f *testing.F) {
	logtest.Fuzz(f, "tetragon", shell.exec(), shell.fork(201, 1).exit(2, ""), shell.become(3, "/a").exec(),
		shell.hook(4, "security_path_link", `{"path_arg":{"path":"/w"}},{"string_arg":"n"}`, ""), initial.exec())
}
