package sensor

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"
	"testing"
	"time"
	"unicode/utf8"
)

var (
	noon    = time.Date(2026, 3, 4, 12, 0, 0, 123456789, time.UTC)
	typical = Effect{
		Kind: Write, Flags: Created | Truncated, Time: noon, UID: 1000,
		Process: ProcessID{41234, 912345678901}, Parent: ProcessID{41230, 912340000000},
		Path: "/home/dev/project/src/main.go", File: FileID{2049, 1312345},
	}
)

func TestJSONForm(t *testing.T) {
	var out bytes.Buffer
	w := NewWriter(&out)
	if err := w.Write(typical, Effect{Kind: Exit, Time: noon, Process: ProcessID{7, 1}}); err != nil {
		t.Fatal(err)
	}
	w.Flush()
	const want = `{"kind":"write","time":"2026-03-04T12:00:00.123456789Z","pid":41234,"uid":1000,` +
		`"process":"41234@912345678901","parent":"41230@912340000000","path":"/home/dev/project/src/main.go",` +
		`"flags":"created,truncated","dev":2049,"ino":1312345}
{"kind":"exit","time":"2026-03-04T12:00:00.123456789Z","pid":7,"uid":0,"process":"7@1","parent":"","status":0}
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

// everyField returns an effect with no zero field, and s wherever the kernel's bytes go.
func everyField(s string) Effect {
	return Effect{
		Kind: Exec, Flags: 1<<len(flagNames) - 1, Fidelity: Cut, Time: noon, UID: 1<<32 - 1,
		Process: ProcessID{1, 1<<64 - 1}, Parent: ProcessID{2, 0}, Lineage: [3]ProcessID{{}, {3, 4}},
		Path: s, To: s, File: FileID{5, 6}, Argv: []string{s, "", s}, Script: s, Cwd: s, Env: []string{s},
		Addr: s, Proto: "tcp", Status: 137, Target: ProcessID{8, 9}, Count: 10,
		Loss: &LossDetail{Kinds: FileKinds, Since: noon, Cause: "ring full"},
		View: &View{Home: s, Contained: true, Mounts: []Place{{s, "a"}, {"b", s}}, Folders: []Place{{s, s}}},
		Coverage: &Coverage{
			Source: "kernel", Hooks: "fentry", Kinds: AllKinds, Tree: true, Lossy: true, Blind: []string{"a", "b"},
		},
	}
}

func TestEveryFieldIsTested(t *testing.T) {
	for field, value := range reflect.ValueOf(everyField("x")).Fields() {
		if value.IsZero() {
			t.Errorf("the round trip leaves out %s", field.Name)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, s := range []string{
		"a", "\"\\\n\t\x00\x1b[2J\x7f", "\xff\xc3(\xed\xa0\x80",
		"é日本😀\ufffd\u202e\u009b\U000e0041", "\uef80\uefff\xee",
	} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		want := everyField(s)
		line := want.AppendJSON(nil)
		if !utf8.Valid(line) || bytes.ContainsAny(line, "\n\x1b\x7f\u009b\u202e") {
			t.Fatalf("unsafe output %q", line)
		}
		// Another tool may decode and encode the strings on the way.
		var foreign map[string]any
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.UseNumber()
		if err := decoder.Decode(&foreign); err != nil {
			t.Fatal(err)
		}
		recoded, _ := json.Marshal(foreign)
		for _, data := range [][]byte{line, recoded} {
			var got Effect
			if err := json.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s\ngot %+v, %v", data, got, err)
			}
		}
	})
}

func TestUnmarshalRefuses(t *testing.T) {
	for _, line := range []string{
		`{}`, `{"kind":"dance"}`, `{"kind":"exec","process":"7"}`, `{"kind":"exec","flags":"odd"}`, `{"kind":"exec"`, `[]`,
		`{"kind":"exec","argv":"ls"}`, `{"kind":"exec","argv":[1]}`, `{"kind":"exec","uid":4294967296}`,
		`{"kind":"exec","pid":-1}`, `{"kind":"loss","loss":7}`, `{"kind":"exec","time":"noon"}`,
	} {
		if err := new(Effect).UnmarshalJSON([]byte(line)); err == nil {
			t.Errorf("accepted %s", line)
		}
	}
}

func TestWriterDoesNotAllocate(t *testing.T) {
	w, e := NewWriter(io.Discard), everyField("\xffé")
	if n := testing.AllocsPerRun(100, func() { _ = w.Write(e) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkAppendJSON(b *testing.B) {
	var line []byte
	for b.Loop() {
		line = typical.AppendJSON(line[:0])
	}
}

func BenchmarkUnmarshalJSON(b *testing.B) {
	line := typical.AppendJSON(nil)
	var e Effect
	for b.Loop() {
		if err := e.UnmarshalJSON(line); err != nil {
			b.Fatal(err)
		}
	}
}
