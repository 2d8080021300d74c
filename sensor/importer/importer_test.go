package importer_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"tracekit/sensor"
	"tracekit/sensor/importer"
	"tracekit/sensor/internal/logtest"
)

// execs returns a Tetragon log in which each of the pids execs, one a millisecond.
func execs(from, to int) string {
	var log strings.Builder
	for pid := from; pid < to; pid++ {
		at := time.Date(2026, 3, 4, 12, 0, 0, pid*1e6, time.UTC).Format(time.RFC3339Nano)
		fmt.Fprintf(&log, `{"process_exec":{"process":{"pid":%d,"uid":5,"binary":"/bin/a","arguments":"é \"b c\""}},`+
			`"time":%q}`+"\n", pid, at)
	}
	return log.String()
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(t.TempDir(), name)
	}
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func packed(content string, open func(io.Writer) io.WriteCloser) string {
	var out strings.Builder
	w := open(&out)
	fmt.Fprint(w, content)
	w.Close()
	return out.String()
}

func gzipped(content string) string {
	return packed(content, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func TestWrappings(t *testing.T) {
	log := execs(2, 3000) // more than a chunk
	each := func(wrap func(line string) string) string {
		var out strings.Builder
		for line := range strings.Lines(log) {
			out.WriteString(wrap(strings.TrimSuffix(line, "\n")) + "\n")
		}
		return out.String()
	}
	quote := func(v any) string { text, _ := json.Marshal(v); return string(text) }
	indent := func(text string) string {
		var out bytes.Buffer
		_ = json.Indent(&out, []byte(text), "", "  ")
		return out.String()
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log)
	want := logtest.Read(t, importer.Options{}, log)
	if len(want.Brief(sensor.Exec)) != 2998 {
		t.Fatalf("%d effects, %v", len(want.Effects), want.Err)
	}
	for name, content := range map[string]string{
		"gzip":             gzipped(log[:999]) + gzipped(log[999:]),
		"zstd":             packed(log, func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z }),
		"Windows":          "\ufeff" + each(func(l string) string { return l + "\r\n \r" }),
		"UTF-16":           utf16,
		"other times":      strings.NewReplacer("T12:", " 13:", `Z"`, `+0100"`).Replace(log),
		"no newline":       strings.TrimSpace(log),
		"hole":             strings.Repeat("\x00", 17<<20) + log,
		"syslog":           each(func(l string) string { return "Mar  4 12:00:00 host tetragon[12]: " + l }),
		"indented":         each(indent),
		"pasted":           each(func(l string) string { return strings.ReplaceAll(indent(l), "\n", "\n  ") }),
		"flush left":       each(func(l string) string { return strings.ReplaceAll(indent(l), "\n  ", "\n") }),
		"commas first":     each(func(l string) string { return strings.ReplaceAll(l, `,"`, "\n,\"") }),
		"after colons":     each(func(l string) string { return strings.ReplaceAll(l, `":{`, "\":\n{") }),
		"one-line array":   "[" + strings.ReplaceAll(strings.TrimSpace(log), "\n", ",") + "]",
		"array of lines":   "[" + strings.ReplaceAll(strings.TrimSpace(log), "\n", ",\n") + "]",
		"indented journal": each(func(l string) string { return indent(`{"MESSAGE":` + quote(l) + `,"__CURSOR":"s=1"}`) }),
		"array":            indent("[" + strings.ReplaceAll(strings.TrimSpace(log), "\n", ",") + "]"),
		"journal":          each(func(l string) string { return `{"MESSAGE":` + quote(l) + `,"__CURSOR":"s=1"}` }),
		"journal bytes": each(func(l string) string {
			return `{"__CURSOR":"s=1","MESSAGE":` + strings.ReplaceAll(fmt.Sprintf("%d", []byte(l)), " ", ",") + `}`
		}),
		"Docker": each(func(l string) string {
			return `{"log":` + quote(l[:9]) + "}\n" + `{"log":` + quote(l[9:]+"\n") + "}"
		}),
		"Kubernetes": each(func(l string) string {
			cut := strings.Index(l, " ") + 1
			return "2026-03-04T12:00:00.1Z stdout P " + l[:cut] + "\n2026-03-04T12:00:00.1Z stdout F " + l[cut:]
		}),
	} {
		got := logtest.ReadFiles(t, importer.Options{}, write(t, "log", content))
		if !reflect.DeepEqual(got.Effects, want.Effects) || got.Bad != nil || got.Err != nil {
			t.Errorf("%s: %d effects, %d bad lines, %v", name, len(got.Effects), len(got.Bad), got.Err)
		}
	}
}

func TestOrderOfLinesAndFilesDoesNotMatter(t *testing.T) {
	want := logtest.Read(t, importer.Options{}, execs(2, 900)).Effects
	lines := slices.Collect(strings.Lines(execs(2, 900)))
	random := rand.New(rand.NewPCG(1, 2))
	random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	dir := t.TempDir()
	live := write(t, dir+"/log", execs(600, 900))
	middle, oldest := write(t, dir+"/log.1", execs(300, 600)), write(t, dir+"/log.2.gz", gzipped(execs(2, 300)))
	for name, got := range map[string]logtest.Result{
		"shuffled": logtest.Read(t, importer.Options{}, lines...),
		"rotated":  logtest.ReadFiles(t, importer.Options{}, live, oldest, middle, live, write(t, "empty", "")),
		"folder":   logtest.ReadFiles(t, importer.Options{}, dir),
		"copies":   logtest.ReadFiles(t, importer.Options{RotatedSince: time.Now().Add(-time.Hour)}, live),
		"overlapping": logtest.ReadFiles(t, importer.Options{},
			write(t, "a", strings.Join(lines[:400], "")), write(t, "b", strings.Join(lines[400:], ""))),
	} {
		if !reflect.DeepEqual(got.Effects, want) {
			t.Errorf("%s: %d effects of %d, %v", name, len(got.Effects), len(want), got.Err)
		}
	}
}

func TestBadLines(t *testing.T) {
	whole := gzipped(execs(2, 3) + "starting\n" + execs(3, 4)[:50] + "\n" +
		strings.Repeat("x", 17<<20) + "\n{}\n" + execs(4, 5))
	r := logtest.ReadFiles(t, importer.Options{}, write(t, "log.gz", whole[:len(whole)-4]))
	r.Expect(t, "fork 2<0 inferred\nloss 3 damaged log lines\nfork 4<0 inferred\nloss 1 damaged log lines",
		sensor.Fork, sensor.Loss)
	want := []string{"2: not a record of tetragon", "3: the JSON object is cut short", "4: the line is longer than 16 MiB",
		"5: not a Tetragon event", "6: the compressed file ends early"}
	if !slices.Equal(r.Bad, want) || r.Stats != (importer.Stats{Lines: 6, Records: 2, BadLines: 5, Effects: 6}) {
		t.Errorf("bad lines %q, %+v", r.Bad, r.Stats)
	}
}

func TestRecordCutAnywhereCostsOnlyItself(t *testing.T) {
	damaged := strings.TrimSpace(execs(3, 4))
	for cut := 1; cut < len(damaged); cut++ {
		for _, after := range []int{5, 6} {
			r := logtest.Read(t, importer.Options{}, execs(2, 3)+damaged[:cut]+"\n"+execs(4, after))
			if len(r.Brief(sensor.Exec)) != after-3 || len(r.Brief(sensor.Loss)) != 1 || len(r.Bad) != 1 {
				t.Fatalf("after %s: %q, bad lines %q", damaged[:cut], r.Brief(), r.Bad)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	const interpreted = "----\ntype=EXECVE msg=audit(03/04/2026 12:00:00.001:7) : argc=2 a0=ls a1=-l\n"
	for _, c := range []struct{ format, content, want string }{
		{"", interpreted, "ausearch -i"},
		{"auditd", interpreted, "ausearch -i"},
		{"", "12:00:00.000000001: Notice A shell was spawned (user=dev)\n", "json_output"},
		{"", `{"type":"user","sessionId":"s"}`, "transcript"},
		{"", strings.Repeat("words\n", 1<<20), "not a Tetragon, Falco, auditd or tracekit log"},
		{"falco", execs(2, 3), "it is a log of tetragon"},
		{"sysdig", "", "unknown format"},
	} {
		_, err := importer.Open([]string{write(t, "log", c.content)}, importer.Options{Format: c.format})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %q", c.content, err, c.want)
		}
	}
}

func TestOwnEffects(t *testing.T) {
	line := func(kind string, uid int, process, parent, rest string) string {
		return fmt.Sprintf(`{"kind":%q,"time":"2026-03-04T12:00:00Z","uid":%d,"process":%q,"parent":%q%s}`,
			kind, uid, process, parent, rest)
	}
	uid := uint32(5)
	log := []string{
		line("start", 0, "", "", `,"coverage":{"source":"kernel","kinds":"fork,exit"}`),
		line("fork", 5, "7@1", "6@1", ""), line("fork", 0, "8@1", "7@1", ""), line("fork", 0, "9@1", "6@1", ""),
	}
	logtest.Read(t, importer.Options{UID: &uid}, log...).Expect(t, "start fork,exit\nfork 7<6\nfork 8<7\nstop")
	logtest.Read(t, importer.Options{}, line("exec", 5, "7@1", "", `,"argv":["a","--key=[masked]","b"],"flags":"masked"`)).
		Expect(t, `exec 7 ["a" "--key=[masked]" "b"] exact masked`, sensor.Exec)
	logtest.Read(t, importer.Options{Covers: sensor.NetworkKinds}, log[3]).
		Expect(t, "start exec,connect,listen\nfork 9<6\nstop")
}

func FuzzAnyLog(f *testing.F) {
	logtest.Fuzz(f, "", `{"log":"{\n"}`, `2026-03-04T12:00:00Z stdout P   "a":`, "}", execs(2, 4),
		`{"kind":"exec","time":"2026-03-04T12:00:00Z","process":"7@1","argv":["a\uef80"],"lineage":["1@2"]}`)
}
