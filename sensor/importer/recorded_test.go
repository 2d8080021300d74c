package importer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tracekit/sensor"
	"tracekit/sensor/importer"
	"tracekit/sensor/internal/logtest"
)

// The logs in testdata are of one run on Linux 6.12, watched at once by auditd
// 3.0.9 and Tetragon 1.7.0 under the output of "sensor rules". A shell and then a
// program, pid 252, cause each kind of effect. The program names its files only
// through directory descriptors and /proc/self/fd.
const caused = `
	write 238 /work/s.sh created,truncated
	chmod 240 /work/s.sh
	mkdir 242 /work/sub
	write 238 /work/sub/a created,truncated
	rename 243 /work/sub/a /work/b
	link 244 /work/b /work/hard
	link 245 b /work/soft symbolic
	write 252 /work/old/x.tmp created
	chmod 252 /work/old/x.tmp
	rename 252 /work/old/x.tmp /work/old/x
	mkdir 252 /work/old/n
	rename 252 /work/old/x /work/old/n/y
	link 252 /work/old/n/y /work/old/hard
	link 252 n/y /work/old/soft symbolic
	chmod 252 /work/old/n/y
	write 252 /work/old/two created
	rename 252 /work/old/two /work/old/n/y exchanged
	write 252 /work/old/two truncated
	unlink 252 /work/old/n/y
	unlink 252 /work/old/n dir
	write 252 /work/thread.txt created
	listen 252 127.0.0.1:7001
	connect 252 127.0.0.1:7001
	connect 252 127.0.0.1:7002 failed
	connect 252 127.0.0.1:7003
	connect 252 [::1]:7004
	listen 252 unix /work/s.sock
	connect 252 unix /work/s.sock
	connect 252 unix @abs failed
	unlink 256 /work/old/two
	unlink 256 /work/old/soft
	unlink 256 /work/old/hard
	unlink 256 /work/old dir
	unlink 256 /work/sub dir`

func TestRealSensorsAgree(t *testing.T) {
	uid := uint32(2002)
	audit := logtest.ReadFiles(t, importer.Options{UID: &uid}, "testdata/audit.log.gz")
	tetragon := logtest.ReadFiles(t, importer.Options{UID: &uid}, "testdata/tetragon.jsonl.gz")
	kinds := []sensor.Kind{
		sensor.Write, sensor.Rename, sensor.Unlink, sensor.Mkdir, sensor.Link, sensor.Chmod,
		sensor.Connect, sensor.Listen, sensor.Loss,
	}
	audit.Expect(t, caused, kinds...)
	asTetragonSees := strings.NewReplacer(" failed", "", " exchanged", "",
		"listen 252 127", "listen 252 tcp 127", "listen 252 unix /work/s.sock", "listen 252 unix unresolved")
	tetragon.Expect(t, asTetragonSees.Replace(caused), kinds...)

	// Only Tetragon sees pid 255, which a signal kills, and who started pid 238.
	tree := func(r logtest.Result) (lines []string) {
		for _, line := range r.Brief(sensor.Fork, sensor.Exit) {
			if !strings.Contains(line, " 255") && !strings.HasPrefix(line, "fork 238") {
				lines = append(lines, strings.TrimSuffix(line, " inferred"))
			}
		}
		slices.Sort(lines)
		return lines
	}
	if diff := cmp.Diff(tree(audit), tree(tetragon)); diff != "" || !slices.Contains(tree(audit), "exit 252 7") {
		t.Errorf("the process trees differ (-auditd +Tetragon):\n%s", diff)
	}
}

func TestOverlappingCopiesCountOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"testdata/audit.log.gz", "testdata/tetragon.jsonl.gz"} {
		want := logtest.ReadFiles(t, importer.Options{}, name)
		lines := logtest.Unpacked(t, name)
		part := func(from, to int) string { return write(t, "log", strings.Join(lines[from:to], "")) }
		whole := part(0, len(lines))
		var stutter strings.Builder
		for _, line := range lines {
			stutter.WriteString(line + line)
		}
		sets := [][]string{{name, whole}, {write(t, "log", stutter.String())}}
		for range 10 { // cut anywhere, also within an audit event
			from := len(lines)/2 + random.IntN(len(lines)/2)
			to := from + random.IntN(len(lines)-from)
			again := write(t, "log", strings.Join(slices.Concat(lines[:to], lines[from:]), ""))
			sets = append(sets, []string{part(from, len(lines)), part(0, to)}, []string{whole, part(from, to)}, []string{again})
		}
		for i, files := range sets {
			if diff := cmp.Diff(want.Brief(), logtest.ReadFiles(t, importer.Options{}, files...).Brief()); diff != "" {
				t.Errorf("%s, set %d (-once +overlapping):\n%s", name, i, diff)
			}
		}
	}
}

func TestStrictRefusals(t *testing.T) {
	const audit, tetragon = "testdata/audit.log.gz", "testdata/tetragon.jsonl.gz"
	for _, c := range []struct {
		uid   uint32
		files []string
		want  string
	}{
		{2002, []string{audit, tetragon}, "logs cover the same time"},
		{2003, []string{audit}, "no process of uid 2003, only of"},
		{2003, []string{tetragon}, "no process of uid 2003, only of [0 2002]"},
		{2002, []string{audit, write(t, "earlier", execs(2, 9))}, "<nil>"},
	} {
		err := logtest.ReadFiles(t, importer.Options{UID: &c.uid, Strict: true}, c.files...).Err
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("uid %d in %v: got %v, want %s", c.uid, c.files, err, c.want)
		}
	}
}
