package tail

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/transcript"
)

const session = ".claude/projects/-p/s1.jsonl"

func TestMain(m *testing.M) {
	systemRoot = "/nonexistent"
	m.Run()
}

// use and result are the two records of a Claude Code shell call.
func use(id, command string) string {
	return fmt.Sprintf(`{"type":"assistant","sessionId":"s1","timestamp":"2026-01-02T03:04:05Z",`+
		`"message":{"content":[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}]}}`+"\n", id, command)
}

func result(id string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":"s1","message":{"content":[{"type":"tool_result","tool_use_id":%q,`+
		`"content":"ok"}]},"toolUseResult":{}}`+"\n", id)
}

func ran(id, command string) string { return use(id, command) + result(id) }

// A rig is a home with a Tailer on it.
type rig struct {
	*testing.T
	dir      string
	tailer   *Tailer
	versions []*transcript.Version
	entries  []*transcript.Entry
}

func newRig(t *testing.T) *rig { return &rig{T: t, dir: t.TempDir()} }

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) watch(opts Options) *rig {
	r.Helper()
	var err error
	r.tailer, err = Home(r.dir, uint32(os.Getuid()), opts)
	r.must(err)
	r.Cleanup(func() { r.must(r.tailer.Close()) })
	return r
}

func (r *rig) follow(names ...string) {
	r.Helper()
	for i := range names {
		names[i] = r.path(names[i])
	}
	var err error
	r.tailer, err = Follow(names, Options{})
	r.must(err)
	r.Cleanup(func() { r.must(r.tailer.Close()) })
}

func (r *rig) put(name, text string, flag int) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	f, err := os.OpenFile(r.path(name), os.O_WRONLY|os.O_CREATE|flag, 0o644)
	r.must(err)
	_, err = f.WriteString(text)
	r.must(err)
	r.must(f.Close())
}

func (r *rig) add(name, text string)   { r.Helper(); r.put(name, text, os.O_APPEND) }
func (r *rig) write(name, text string) { r.Helper(); r.put(name, text, os.O_TRUNC) }

func (r *rig) emit(e *transcript.Entry) {
	if e.Version != nil {
		r.versions = append(r.versions, e.Version)
	}
	if e.Version == nil || e.Setup != nil {
		r.entries = append(r.entries, e)
	}
}

func (r *rig) sync(want ...string) {
	r.Helper()
	r.entries = nil
	r.must(r.tailer.Sync(r.emit))
	r.expect(want)
}

func (r *rig) finish(want ...string) {
	r.Helper()
	r.entries = nil
	r.must(r.tailer.Finish(r.emit))
	r.expect(want)
}

func (r *rig) read(name string, want ...string) {
	r.Helper()
	r.entries = nil
	r.must(Read([]string{r.path(name)}, Options{}, r.emit))
	r.expect(want)
}

// await syncs only when woken, until there are as many entries as wanted.
func (r *rig) await(want ...string) {
	r.Helper()
	r.entries = nil
	for deadline := time.After(time.Minute); len(r.entries) < len(want); {
		select {
		case <-r.tailer.Wake():
			r.must(r.tailer.Sync(r.emit))
		case <-deadline:
			r.expect(want)
		}
	}
	r.expect(want)
}

func (r *rig) expect(want []string) {
	r.Helper()
	var got []string
	for _, e := range r.entries {
		got = append(got, describe(e))
	}
	if !slices.Equal(got, want) {
		r.Fatalf("got entries\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func describe(e *transcript.Entry) (s string) {
	switch e.Type {
	case transcript.Opened:
		s = "opened " + filepath.Base(e.File)
	case transcript.Called:
		s = e.Call.ID + " " + string(e.Call.Outcome)
	case transcript.TurnBegan:
		s = "turn began"
	case transcript.TurnEnded:
		s = "turn ended"
	case transcript.Spoke:
		var quotes []string
		for _, claim := range e.Statement.Claims {
			quotes = append(quotes, claim.Quote)
		}
		s = fmt.Sprint("line ", e.Line, " claims ", quotes)
	case transcript.Damaged:
		s = fmt.Sprintf("damaged %d: %s", e.Line, e.Cause)
	case transcript.Altered:
		s = "altered: " + e.Cause
	case transcript.Removed:
		s = "removed " + filepath.Base(e.File)
	case transcript.Configured:
		return fmt.Sprint("configured ", filepath.Base(e.File), " ", e.Setup.Hooks)
	}
	if e.Backlog {
		s += " (backlog)"
	}
	return s
}
