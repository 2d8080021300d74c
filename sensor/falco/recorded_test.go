package falco_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tracekit/sensor"
	"tracekit/sensor/falco"
	"tracekit/sensor/importer"
	"tracekit/sensor/internal/logtest"
)

// The logs in testdata are of one run on Linux 6.12, watched at once by tracekit's
// sensor and by Falco 0.44.1, with its modern BPF driver and the output of "sensor rules".
const falcoLog, ownLog = "testdata/falco.jsonl.gz", "testdata/tracekit.jsonl.gz"

// differences holds the effects that only tracekit's sensor gives (-), or only Falco (+).
const differences = `
- write 215 /work/d/#324 deleted
- link 215 /work/d/#324 /work/d/named
- chmod 215 /work/d/#324
- write 215 /work/made truncated
- chmod 215 /work/d/a
- write 215 /work/d/n\xff created
- rename 215 /work/d/n\xff /work/d/m\n
- write 215 /work/café 日本/bad\xff created
- write 215 /work/café 日本/tab\there created
- exec 222 /busybox ["true" "-c" "x..." "last"] exact
- exec 224 /busybox ["true" "x... x..." "x... x..." "x... x..." "last"] exact
- connect 215 tcp 127.0.0.1:7002 failed
- connect 215 tcp [::1]:7007 failed
- connect 215 unix @abs failed
- listen 215 unix @abs
- connect 215 unix @abs
+ write 215 /work/d deleted
+ link 215 /proc/self/fd/4 /work/d/named unresolved
+ chmod 215 /work/d unresolved
+ loss 0 truncate, whose path Falco does not give
+ loss 0 fchmodat2, whose path Falco does not give
+ write 215 /work/d/n� created,unresolved
+ rename 215 /work/d/n� /work/d/m� unresolved
+ write 215 /work/café 日本/bad� created,unresolved
+ write 215 /work/café 日本/tab�here created,unresolved
+ exec 222 /busybox ["true" "-c" "x..."] cut
+ exec 224 /busybox ["true" "x... x..." "x... x..." "x..."] cut
+ connect 215 127.0.0.1:7002 failed
+ connect 215 [::1]:7007 failed
+ connect 215 unix absk/s.sock unresolved,failed
+ listen 215 unix absk/s.sock unresolved
+ connect 215 unix abs unresolved
+ loss 0 io_uring
`

// workload returns the effects of the recorded program. Only tracekit's sensor knows that a name is new.
func workload(t *testing.T, log string) (lines []string) {
	r := logtest.ReadFiles(t, importer.Options{}, log)
	if r.Err != nil || len(r.Bad) > 0 {
		t.Fatal(r.Err, r.Bad)
	}
	start := slices.IndexFunc(r.Effects, func(e sensor.Effect) bool { return e.Path == "/opt/workload" })
	r.Effects = slices.DeleteFunc(r.Effects[start:], func(e sensor.Effect) bool { return e.Kind == sensor.Stop })
	for i := range r.Effects {
		r.Effects[i].Flags &^= sensor.New
	}
	padding := regexp.MustCompile(`x{9,}`)
	for _, line := range r.Brief() {
		line = strings.NewReplacer("\xff", `\xff`, "\n", `\n`, "\t", `\t`).Replace(line)
		lines = append(lines, padding.ReplaceAllString(line, "x..."))
	}
	return lines
}

func TestRealFalcoAgreesWithTheSensor(t *testing.T) {
	own, imported := workload(t, ownLog), workload(t, falcoLog)
	var got []string
	for _, line := range own {
		if i := slices.Index(imported, line); i >= 0 {
			imported = slices.Delete(imported, i, i+1)
		} else {
			got = append(got, "- "+line)
		}
	}
	for _, line := range imported {
		got = append(got, "+ "+line)
	}
	if diff := cmp.Diff(strings.Split(strings.TrimSpace(differences), "\n"), got); diff != "" {
		t.Errorf("of %d effects (-want +got):\n%s", len(own), diff)
	}
}

// A field that Falco cannot print as JSON makes it exit, so none goes into the rules untried.
func TestRealFalcoHasPrintedEveryField(t *testing.T) {
	log := strings.Join(logtest.Unpacked(t, falcoLog), "")
	for _, field := range regexp.MustCompile(`%([\w.]+)`).FindAllStringSubmatch(falco.Rules(1000), -1) {
		if !strings.Contains(log, `"`+field[1]+`":`) {
			t.Errorf("the recording has no %s", field[1])
		}
	}
}
