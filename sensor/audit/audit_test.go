package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tracekit/sensor"
	"tracekit/sensor/importer"
	"tracekit/sensor/internal/logtest"
)

const (
	open, connect, clone, execve, exitGroup = 2, 42, 56, 59, 231
	rename, mkdir, openat, unlinkat, clone3 = 82, 83, 257, 263, 435
)

// event returns the lines of records that share a stamp, some milliseconds into the log.
func event(at int, records ...string) string {
	for i, r := range records {
		kind, body, _ := strings.Cut(r, " ")
		records[i] = fmt.Sprintf("type=%s msg=audit(%d.%03d:%d): %s", kind, 1772625600+at/1000, at%1000, at, body)
	}
	return strings.Join(records, "\n")
}

// call returns a SYSCALL record. The fields override the defaults.
func call(number, pid, ppid int, fields string) string {
	return fmt.Sprintf(`SYSCALL arch=c000003e syscall=%d success=yes exit=0 a0=ffffff9c ppid=%d pid=%d `+
		`auid=7 uid=1000 exe="/bin/sh" key=(null) %s`,
		number, ppid, pid, fields)
}

func exec(at, pid, ppid int, argv ...string) string {
	record := fmt.Sprintf("EXECVE argc=%d", len(argv))
	for i, arg := range argv {
		record += fmt.Sprintf(" a%d=%X", i, arg)
	}
	return event(at, call(execve, pid, ppid, fmt.Sprintf(`exe="/bin/%s"`, argv[0])), record, `CWD cwd="/w"`)
}

func item(name string, inode int, role string) string {
	mode := "0100644"
	if inode < 100 {
		mode = "040755"
	}
	return fmt.Sprintf("PATH item=0 name=%q inode=%d dev=08:01 mode=%s rdev=00:00 nametype=%s\x1dOUID=\"dev\"",
		name, inode, mode, role)
}

func read(t *testing.T, lines ...string) logtest.Result {
	t.Helper()
	return logtest.Read(t, importer.Options{}, lines...)
}

func TestArguments(t *testing.T) {
	for records, want := range map[string]string{
		`argc=5 a0="x" a1="" a2="?" a3="a\" a4="'q'"`:      `["x" "" "?" "a\\" "'q'"] exact`,
		`argc=3 a0="4142" a1=4120FF a2="z"ARCH=x86_64`:     `["4142" "A \xff" "z"] exact`,
		`argc=3 a0="ls" a2="/etc"`:                         `["ls" "" "/etc"] exact`,
		`argc=3 a0="x" a1_len=8 a1[0]=4142|a1[1]=4344|a2=`: `["x" "ABCD" ""] exact`,
		`argc=2 a0="x" a1_len=8 a1[0]=4142`:                `["x" "AB"] cut`,
		`argc=3 a0="x" a1="y`:                              `["x"] cut`,
		`argc=4000000000 a0="x" a3999999999="y"`:           `["x"] cut`,
		`a900="x" a901_len=9000 a901[0]=4142`:              `[] cut`,
	} {
		log := strings.Split(call(execve, 20, 10, "")+"|"+records, "|")
		for i := range log[1:] {
			log[i+1] = "EXECVE " + log[i+1]
		}
		read(t, event(0, log...)).Expect(t, "exec 20 /bin/sh "+want, sensor.Exec)
	}
}

func TestInterleavedEventsAndHosts(t *testing.T) {
	lines := func(host, log string) []string {
		return strings.Split("node="+host+" "+strings.ReplaceAll(log, "\n", "\nnode="+host+" "), "\n")
	}
	a, b := lines("a", exec(2, 21, 20, "late")), lines("a", exec(1, 20, 10, "early"))
	other := lines("b", exec(3, 20, 10, "far"))
	read(t, a[0], b[0], other[0], b[1], a[1], other[1], a[2], b[2]).Expect(t, `
		exec 20 /bin/early ["early"] exact
		exec 21 /bin/late ["late"] exact
		exec 20' /bin/far ["far"] exact`, sensor.Exec)
}

func TestAncestry(t *testing.T) {
	exit := func(at, pid, ppid int) string { return event(at, call(exitGroup, pid, ppid, "a0=0")) }
	forks := func(at, number, pid, child int, flags string) string {
		return event(at, call(number, pid, 100, fmt.Sprintf("exit=%d a0=%s", child, flags)))
	}
	for name, c := range map[string]struct {
		log  []string
		want string
	}{
		"threads are no processes": {[]string{forks(1, clone, 200, 201, "3d0f00"), forks(2, clone3, 200, 202, "1")}, ""},
		"orphan with a fork record": {
			[]string{forks(1, clone, 200, 201, "11"), exit(2, 200, 100), exec(90e3, 201, 1, "x")}, "fork 201<200"},
		"thread id reused by a service": {
			[]string{forks(1, clone3, 200, 201, "1"), exit(2, 200, 100), exec(90e3, 201, 1, "x")}, "fork 201<1 inferred"},
		"pid of another namespace": {
			[]string{forks(1, clone, 200, 2, "11"), exec(2, 201, 200, "x")}, "fork 201<200 inferred"},
		"orphan seen before": {
			[]string{event(1, call(open, 300, 200, "")), exec(2, 300, 1, "x")}, "fork 300<200 inferred"},
		"orphan that a shell names": {
			[]string{exec(1, 201, 100, "git"), exec(2, 202, 1, "sort")}, "fork 201<100 inferred\nfork 202<200 inferred,guessed"},
		"part of a name is no clue": {[]string{exit(1, 200, 100), exec(2, 203, 202, "or")}, "fork 203<202 inferred"},
		"no guess where forks are logged": {
			[]string{forks(1, clone, 200, 201, "11"), exec(2, 203, 202, "sort")}, "fork 203<202 inferred"},
		"unlogged subshell": {
			[]string{exec(1, 201, 100, "git"), exec(9e3, 203, 202, "sort")},
			"fork 201<100 inferred\nfork 202<200 inferred,guessed\nfork 203<202 inferred"},
		"parent's pid reused after its exit": {
			[]string{exit(1, 200, 100), exec(900e3, 201, 200, "x")}, "fork 201<200' inferred"},
		"parent's pid reused, no exit records": {
			[]string{exec(900e3, 190, 100, "x"), exec(903e3, 201, 200, "y")}, "fork 190<100 inferred\nfork 201<200' inferred"},
		"pid reused under the same parent": {
			[]string{exec(900e3, 190, 100, "x"), exec(903e3, 200, 100, "y")}, "fork 190<100 inferred\nfork 200'<100 inferred"},
		"exec in place much later": {
			[]string{exec(1, 201, 200, "sleep"), exec(900e3, 200, 100, "y")}, "fork 201<200 inferred"},
	} {
		t.Run(name, func(t *testing.T) {
			log := slices.Insert(c.log, 0, exec(0, 200, 100, "sh", "-c", "sleep 9; (sort x &)"))
			read(t, log...).Expect(t, "fork 200<100 inferred\n"+c.want, sensor.Fork)
		})
	}
}

func TestSilentParentOutlastsABuild(t *testing.T) {
	log := []string{exec(0, 20, 10, "sh"), exec(1, 21, 20, "make")}
	for i := range 40000 {
		log = append(log, exec(2+i, 22+i, 21, "cc"))
	}
	effects := read(t, append(log, exec(50e3, 20, 10, "next"))...).Effects
	if first, last := effects[1], effects[len(effects)-2]; first.Process != last.Process {
		t.Errorf("%v came back as %v", first.Process, last.Process)
	}
}

func TestCoverageIsEarned(t *testing.T) {
	uid := uint32(1000)
	logtest.Read(t, importer.Options{UID: &uid},
		event(0, call(execve, 9, 1, `uid=5 key="tracekit"`)),
		exec(1, 20, 10, "sudo"), event(2, call(execve, 21, 20, "uid=0"), `EXECVE argc=1 a0="id"`),
		event(3, call(execve, 22, 20, "success=no exit=-2")),
		event(4, call(exitGroup, 21, 20, "uid=0 a0=ffffffff")), event(5, call(exitGroup, 21, 20, "uid=0 a0=1")),
		event(6, call(open, 20, 10, `key="tracekit"`)),
		event(7, "DAEMON_END op=terminate"), event(8, "DAEMON_START op=start"),
		exec(9, 20, 10, "x"), event(10, "DAEMON_START op=start"),
	).Expect(t, `
		start exec
		fork 20<10 inferred
		exec 20 /bin/sudo ["sudo"] exact
		fork 21<20 inferred
		exec 21 /bin/sh ["id"] exact
		fork 22<20 inferred
		start exec,exit
		exit 21 255
		start fork,exec,exit,connect,listen,write,rename,unlink,mkdir,link,chmod
		stop
		start exec
		exec 20 /bin/x ["x"] exact
		loss 0 auditd restarted
		stop`)
}

func TestPathsThroughDescriptors(t *testing.T) {
	at := 0
	do := func(number int, fields string, items ...string) string {
		at++
		return event(at, append([]string{call(number, 20, 10, fields), `CWD cwd="/w"`}, items...)...)
	}
	read(t,
		do(mkdir, "", item("/w", 1, "PARENT"), item("d", 2, "CREATE")),
		do(openat, "a2=241", item("/proc/self/fd/7/", 2, "PARENT"), item("/proc/self/fd/7/a", 100, "CREATE")),
		do(openat, "a2=41", item("/proc/self/fd/8/", 3, "PARENT"), item("/proc/self/fd/8/b", 101, "CREATE")),
		do(openat, "a0=9 a2=41", item("/w", 3, "PARENT"), item("c", 102, "CREATE")),
		do(mkdir, "", item("d/", 2, "PARENT"), item("d/e", 4, "CREATE")),
		do(rename, "", item("/w", 1, "PARENT"), item("/w", 1, "PARENT"), item("d", 2, "DELETE"), item("moved", 2, "CREATE")),
		do(unlinkat, "a0=5", item("/w", 4, "PARENT"), item("f", 103, "DELETE")),
		do(mkdir, "", item("/w", 1, "PARENT"), item("d", 6, "CREATE")),
		do(unlinkat, "a0=5", item("/w", 6, "PARENT"), item("g", 105, "DELETE")),
		do(rename, "", item("d", 6, "DELETE"), item("second", 6, "CREATE")),
		do(unlinkat, "a0=5", item("/w", 4, "PARENT"), item("h", 106, "DELETE")),
		do(open, "a1=1 success=no exit=-13", item("/etc/passwd", 104, "NORMAL")),
		do(open, "a1=0", item("/etc/passwd", 104, "NORMAL")),
		do(open, "a1=1", `PATH name="/proc/self/fd/1" inode=5 mode=020620 rdev=88:03 nametype=NORMAL`),
	).Expect(t, `
		mkdir 20 /w/d
		write 20 /w/d/a created,truncated
		write 20 /proc/self/fd/8/b created,unresolved
		write 20 /proc/self/fd/9/c created,unresolved
		mkdir 20 /w/d/e
		rename 20 /w/d /w/moved
		unlink 20 /w/moved/e/f
		mkdir 20 /w/d
		unlink 20 /w/d/g
		rename 20 /w/d /w/second
		unlink 20 /w/moved/e/h`, sensor.Mkdir, sensor.Write, sensor.Rename, sensor.Unlink)
}

func TestOtherShapes(t *testing.T) {
	r := read(t,
		event(0, call(connect, 20, 10, "success=no exit=-115"),
			"SOCKADDR saddr=020001BBC00002010000000000000000\x1dSADDR={ fam=inet }"),
		event(1, call(203, 20, 10, "arch=c00000b7 success=no exit=-2"), "SOCKADDR saddr=01002F73004142SADDR={ fam=local }"),
		event(2, call(connect, 20, 10, ""), "SOCKADDR saddr=100000000000000000000000"),
		event(3, call(425, 20, 10, "")),
		event(4, "URINGOP uring_op=18 success=yes exit=0 items=2 ppid=10 pid=20 uid=1000",
			item("/w/", 1, "PARENT"), item("/w/u", 100, "CREATE")),
		event(5, "UNKNOWN[1333] op=freq old=1 new=2", "UNKNOWN[1333] op=tick old=1 new=2"),
		`Mar  4 12:00:00 host kernel: audit: type=1300 audit(1772625600.006:6): `+
			`arch=c000003e syscall=231 a0=2 ppid=10 pid=20 uid=1000`,
		"----", "time->Wed Mar  4 12:00:00 2026")
	r.Expect(t, `
		connect 20 192.0.2.1:443
		connect 20 unix /s failed
		loss 0 io_uring
		write 20 /w/u created
		exit 20 2`, sensor.Connect, sensor.Loss, sensor.Write, sensor.Exit)
	if r.Stats.Records != 7 || len(r.Bad) != 0 {
		t.Errorf("%d records, bad lines %q", r.Stats.Records, r.Bad)
	}
}

func TestLoneUringOperation(t *testing.T) {
	const loss = "loss 0 io_uring"
	for op, want := range map[string]string{
		"18 success=yes exit=0": loss, "36 success=no exit=-529": loss, "9 success=yes exit=0": loss,
		"99 success=yes exit=0": loss, "36 success=yes exit=0": "unlink 20 unresolved",
		"16 success=yes exit=0": "connect 20 unresolved",
	} {
		read(t, event(0, "URINGOP uring_op="+op+" items=0 ppid=10 pid=20 uid=1000")).
			Expect(t, want, sensor.Loss, sensor.Unlink, sensor.Connect)
	}
}

func FuzzLog(f *testing.F) {
	logtest.Fuzz(f, "auditd", exec(0, 20, 10, "sh", "-c", "x"), event(1, call(clone, 20, 10, "exit=21")),
		event(2, call(rename, 21, 20, ""), item("/w/", 1, "PARENT"), item("/w/a", 2, "DELETE"), item("b", 2, "CREATE")),
		event(3, call(connect, 21, 1, ""), "SOCKADDR saddr=01002F73"),
		event(4, call(exitGroup, 21, 1, "")), event(5, "SYSTEM_BOOT x"))
}
