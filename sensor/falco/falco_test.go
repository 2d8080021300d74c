package falco_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tracekit/sensor"
	"tracekit/sensor/falco"
	"tracekit/sensor/importer"
	"tracekit/sensor/internal/logtest"
)

func alert(at int, rule, fields string) string {
	return fmt.Sprintf(`{"hostname":"h","priority":"Notice","rule":%q,"source":"syscall",`+
		`"time":"2026-03-04T12:00:%02d.000000001Z", "output_fields": {%s}}`, rule, at, fields)
}

// process returns the fields of a process that began some seconds into the log.
func process(pid, ppid, since int) string {
	return fmt.Sprintf(`"user.uid":1000,"proc.pid":%d,"proc.ppid":%d,"proc.pid.ts":%d000000001,`+
		`"proc.exepath":"/bin/dash","thread.ismain":true,`, pid, ppid, 1772625600+since)
}

var (
	shell  = process(20, 10, 0)
	thread = strings.Replace(process(20, 10, 2), "true", "false", 1)
)

// recorded holds an alert for each of our rules, by the rule's name.
var recorded = [][2]string{
	{"fork", shell + `"evt.type":"clone","evt.rawres":0`},
	{"exec", shell + `"evt.type":"execve","proc.exe":"sh","proc.exeline":"sh -c echo  'a b'",` +
		`"proc.cmdnargs":2,"proc.name":"sh","proc.cwd":"/w/"`},
	{"write", thread + `"evt.type":"openat","fd.name":"/w/a","evt.arg.flags":"O_TRUNC|O_CREAT|O_WRONLY"`},
	{"path", shell + `"evt.type":"unlinkat","fs.path.name":"/w/d","evt.arg.flags":"AT_REMOVEDIR"`},
	{"pair", shell + `"evt.type":"rename","fs.path.source":"/proc/self/fd/7/a",` +
		`"fs.path.target":"/w/b","fs.path.targetraw":"b"`},
	{"pair", shell + `"evt.type":"symlinkat","fs.path.source":"/w/l","fs.path.target":"/w/b","fs.path.targetraw":"b"`},
	{"connect", shell + `"evt.type":"connect","evt.rawres":-2,"fd.type":"unix","fd.l4proto":"<NA>",` +
		`"fd.name":"0->ff00 /run/s","fd.sip":null,"fd.sport":null`},
	{"send", shell + `"evt.type":"sendto","evt.rawres":1,"fd.type":"ipv6","fd.l4proto":"udp",` +
		`"fd.name":"::1:9->::1:53","fd.sip":"::1","fd.sport":53`},
	{"listen", shell + `"evt.type":"listen","evt.rawres":0,"fd.type":"ipv4","fd.l4proto":"tcp",` +
		`"fd.name":"0.0.0.0:80","fd.sip":null,"fd.sport":80`},
	{"exit", shell + `"evt.type":"procexit","evt.arg.status":"768"`},
}

func ourLog() (lines []string) {
	for i, r := range recorded {
		lines = append(lines, alert(i, "tracekit "+r[0]+" 1000", r[1]))
	}
	return lines
}

func TestOurRules(t *testing.T) {
	logtest.Read(t, importer.Options{}, ourLog()...).Expect(t, `
		start
		running 10<0 /bin/dash
		fork 20<10
		start fork,exec,exit,connect,listen,write,rename,unlink,mkdir,link,chmod
		exec 20 /bin/dash ["sh" "-c" "echo  'a b'"] exact
		write 20 /w/a created,truncated
		unlink 20 /w/d dir
		rename 20 /proc/self/fd/7/a /w/b unresolved
		link 20 b /w/l symbolic
		connect 20 unix /run/s failed
		connect 20 udp [::1]:53
		listen 20 tcp 0.0.0.0:80
		exit 20 3
		stop`)
}

func TestRulesPrintWhatIsRead(t *testing.T) {
	var rules []struct{ Rule, Output string }
	if err := yaml.Unmarshal([]byte(falco.Rules(1000)), &rules); err != nil {
		t.Fatal(err)
	}
	outputs := map[string]string{}
	for _, r := range rules {
		outputs[r.Rule] = r.Output + " "
	}
	for _, r := range recorded {
		for _, field := range regexp.MustCompile(`"([a-z.4]+)":`).FindAllStringSubmatch(r[1], -1) {
			if !strings.Contains(outputs["tracekit "+r[0]+" 1000"], "%"+field[1]+" ") {
				t.Errorf("rule %s does not print %s", r[0], field[1])
			}
		}
	}
}

func TestCommandLines(t *testing.T) {
	long := strings.Repeat("x", 4096)
	for fields, want := range map[string]string{
		`"proc.cmdline":"bash -c"`:                                      `["bash" "-c"] cut`,
		`"proc.cmdline":"my tool a b","proc.name":"my tool"`:            `["my tool" "a" "b"] joined`,
		`"proc.exeline":"git commit -m a b","proc.cmdnargs":3`:          `["git" "commit" "-m" "a" "b"] joined`,
		`"proc.exeline":"/bin/sh ./run x","proc.name":"run"`:            `["/bin/sh" "./run" "x"] joined ./run`,
		`"proc.exeline":"git -m a b  é.","evt.arg.args":"-m.a b......"`: `["git" "-m" "a b" "" "é."] exact`,
		`"proc.exeline":"git a b","evt.arg.args":"YSBi"`:                `["git" "a" "b"] joined`,
		`"proc.exeline":"sh -c a\ufffdb","evt.arg.args":"LWMAYQpiAA=="`: `["sh" "-c" "a\nb"] exact`,
		`"proc.exeline":"sh -c a b\ufffdc","evt.arg.args":"-c.a b.c."`:  `["sh" "-c" "a b"] cut`,
		`"proc.exeline":"sh -c \ufffd a\ufffdb"`:                        `["sh" "-c" "\n a"] cut`,
		`"proc.cmdline":"echo abc[...]"`:                                `["echo" "abc"] cut`,
		`"proc.exeline":"echo ` + long + `","proc.cmdnargs":1`:          `["echo" "` + long + `"] cut`,
	} {
		r := logtest.Read(t, importer.Options{}, alert(0, "Mine", shell+`"evt.type":"execve",`+fields))
		r.Expect(t, "start\nstart exec\nexec 20 /bin/dash "+want, sensor.Start, sensor.Exec)
	}
}

func TestPaths(t *testing.T) {
	const (
		wronglyJoined = `"fs.path.source":"/w/a","fs.path.target":"/w/a","fs.path.sourceraw":"a","fs.path.targetraw":"a"`
		open          = `"evt.type":"openat","evt.arg.flags":`
		write         = open + `"O_WRONLY",`
	)
	for _, c := range [][2]string{
		{`"evt.type":"renameat","evt.arg.oldpath":"/w/a","evt.arg.newpath":"/d/a",` + wronglyJoined, "rename 20 /w/a /d/a"},
		{`"evt.type":"linkat","evt.arg.oldpath":"/w/a","evt.arg.newpath":"/d/a",` + wronglyJoined, "link 20 /w/a /d/a"},
		{`"evt.type":"renameat",` + wronglyJoined, "rename 20 a a unresolved"},
		{`"evt.type":"linkat","fs.path.source":"/w/a","fs.path.target":"/w/b"`, "link 20 b a unresolved"},
		{`"evt.type":"unlinkat","fs.path.name":"<UNKNOWN>a"`, "unlink 20 a unresolved"},
		{`"evt.type":"mknodat","evt.arg.path":"/w/fifo"`, "write 20 /w/fifo created"},
		{open + `"O_CREAT|O_RDONLY|O_F_CREATED","fd.name":"/w/lock"`, "write 20 /w/lock created"},
		{open + `"O_DIRECTORY|O_RDWR|O_TMPFILE","fd.name":"/var/tmp"`, "write 20 /var/tmp deleted"},
		{open + `"O_DIRECTORY|O_RDONLY|O_TMPFILE","fd.name":"/var/tmp"`, ""},
		{write + `"fd.name":"/w/d/caf..","fs.path.nameraw":"d/café"`, "write 20 /w/d/café"},
		{write + `"fd.name":"/caf/a","fs.path.nameraw":"/café/a"`, "write 20 /café/a"},
		{write + `"fd.name":"/caf../a","fs.path.nameraw":"a"`, "write 20 /caf../a unresolved"},
		{`"evt.type":"truncate"`, "loss 0 truncate, whose path Falco does not give"},
		{`"evt.type":"io_uring_setup","evt.rawres":3`, "loss 0 io_uring"},
	} {
		r := logtest.Read(t, importer.Options{}, alert(0, "Mine", shell+c[0]))
		r.Expect(t, c[1], sensor.Write, sensor.Rename, sensor.Link, sensor.Unlink, sensor.Loss)
	}
}

func TestOnlyAnFchmodMayBeOfANamelessFile(t *testing.T) {
	const open = `"evt.type":"openat","evt.arg.flags":"O_DIRECTORY|O_RDWR|O_TMPFILE","fd.name":"/w"`
	logtest.Read(t, importer.Options{},
		alert(0, "Mine", shell+`"evt.type":"fchmod","fs.path.name":"/w"`),
		alert(1, "Mine", shell+open),
		alert(2, "Mine", shell+`"evt.type":"fchmod","fs.path.name":"/w"`),
		alert(3, "Mine", shell+`"evt.type":"fchmod","fs.path.name":"/w/a"`),
		alert(4, "Mine", shell+`"evt.type":"chmod","fs.path.name":"/w"`),
	).Expect(t, `
		chmod 20 /w
		chmod 20 /w unresolved
		chmod 20 /w/a
		chmod 20 /w`, sensor.Chmod)
}

func TestOtherRules(t *testing.T) {
	const write = `"evt.type":"open","evt.is_open_write":true,"fd.name":`
	r := logtest.Read(t, importer.Options{},
		"Wed Mar  4 12:00:00 2026: Falco initialized",
		"Mar  4 12:00:00 h falco[5]: "+alert(0, "One", shell+write+`"/w/a"`), alert(0, "Two", shell+write+`"/w/a"`),
		alert(1, "One", shell+write+`"/w/denied","evt.res":"EACCES"`),
		alert(2, "One", shell+write+`"/w/entered","evt.dir":">"`),
		alert(3, "One", `"proc.pid":20,"proc.exepath":"","proc.cwd":"","proc.ppid":0,"user.uid":4294967295,`+write+`"b"`),
		alert(4, "tracekit write 1000", `"proc.pid":-1,`+write+`"/w/c"`),
		`{"rule":"Falco internal: syscall event drop","output_fields":{"n_drops":"2"}}`,
		strings.Replace(alert(5, "Pod", shell+write+`"/w/d"`), `"syscall"`, `"k8s_audit"`, 1),
		alert(9, "One", process(20, 10, 8)+
			`"evt.type":"connect","evt.res":"EINPROGRESS","fd.name":"192.0.2.9:5->192.0.2.1:443"`))
	r.Expect(t, `
		start
		fork 20<10 inferred
		write 20 /w/a
		write 20 b unresolved
		loss 1 alert without a process
		loss 2 syscall events dropped
		fork 20'<10 inferred
		connect 20' 192.0.2.1:443
		stop`)
	if fmt.Sprint(r.Bad) != "[1: not a record of falco]" {
		t.Errorf("bad lines %q", r.Bad)
	}
}

func FuzzLog(f *testing.F) { logtest.Fuzz(f, "falco", ourLog()...) }
