package tail

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tracekit/transcript"
)

// longSession writes a Claude Code session of that many calls, with 2 KB of
// output each, and returns its home and path.
func longSession(b *testing.B, calls int) (home, path string) {
	output, _ := json.Marshal(strings.Repeat("ok  \t\"example/pkg\"\t0.012s coverage: 81.2% of it\n", 40))
	const envelope = `"parentUuid":"7d1c2a90-5f0e-4c55-9a53-0c1f4e0b7a11","isSidechain":false,"cwd":"/nonexistent",` +
		`"sessionId":"s1","timestamp":"2026-01-02T03:04:05.678Z"`
	var text strings.Builder
	for i := range calls {
		fmt.Fprintf(&text, `{%s,"type":"assistant","message":{"content":[{"type":"tool_use","id":"toolu_%d",`+
			`"name":"Bash","input":{"command":"go test ./p%[2]d"}}],"usage":{"input_tokens":100}}}`+"\n", envelope, i)
		fmt.Fprintf(&text, `{%s,"type":"user","message":{"content":[{"tool_use_id":"toolu_%d","type":"tool_result",`+
			`"content":%s}]},"toolUseResult":{"stdout":%[3]s}}`+"\n", envelope, i, output)
	}
	home = b.TempDir()
	path = filepath.Join(home, session)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
		b.Fatal(err)
	}
	return home, path
}

func BenchmarkRead(b *testing.B) {
	_, path := longSession(b, 10_000)
	b.Run("tail", func(b *testing.B) {
		setSize(b, path)
		for b.Loop() {
			n := 0
			if err := Read([]string{path}, Options{}, func(*transcript.Entry) { n++ }); err != nil || n != 20_001 {
				b.Fatal(n, err)
			}
		}
	})
	// The usual way to read a transcript in Go, with none of the checks.
	b.Run("encoding-json", func(b *testing.B) {
		setSize(b, path)
		for b.Loop() {
			f, err := os.Open(path)
			if err != nil {
				b.Fatal(err)
			}
			for lines := bufio.NewScanner(f); lines.Scan(); {
				var record struct {
					Type    string
					Message struct {
						Content []struct {
							ID, Name string
							Input    struct{ Command string }
						}
					}
				}
				if err := json.Unmarshal(lines.Bytes(), &record); err != nil {
					b.Fatal(err)
				}
			}
			f.Close()
		}
	})
}

func setSize(b *testing.B, path string) {
	st, _ := stat(path)
	b.SetBytes(st.size)
}

// BenchmarkAppend is the cost of writing one more call to a session and reading it.
func BenchmarkAppend(b *testing.B) {
	for _, calls := range []int{10, 10_000} {
		b.Run(fmt.Sprint(calls, "-calls"), func(b *testing.B) {
			home, path := longSession(b, calls)
			tailer, err := Follow([]string{home}, Options{})
			if err != nil {
				b.Fatal(err)
			}
			defer tailer.Close()
			f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
			if err != nil {
				b.Fatal(err)
			}
			defer f.Close()
			n := 0
			step := func() {
				fmt.Fprint(f, ran(fmt.Sprint(n), "ls"))
				if err := tailer.Sync(func(*transcript.Entry) { n++ }); err != nil {
					b.Fatal(err)
				}
			}
			for step(); b.Loop(); {
				step()
			}
		})
	}
}

// BenchmarkStart is the cost of starting to follow a home with 10,000 old sessions.
func BenchmarkStart(b *testing.B) {
	home := b.TempDir()
	for i := range 10_000 {
		dir := filepath.Join(home, ".claude/projects", fmt.Sprint(i%100))
		if err := errors.Join(os.MkdirAll(dir, 0o755),
			os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".jsonl")), []byte(use("a", "ls")), 0o644)); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		tailer, err := Home(home, uint32(os.Getuid()), Options{})
		if err != nil {
			b.Fatal(err)
		}
		if err := errors.Join(tailer.Sync(func(e *transcript.Entry) { b.Fatal("read ", e.File) }),
			tailer.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
