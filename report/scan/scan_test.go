package scan

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tracekit/guard/content"
	"tracekit/internal/redact"
)

func TestAnOversizeFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, MaxBytes+1)); err != nil {
		t.Fatal(err)
	}
	for want, model := range map[string]*content.Model{"256 MiB": content.Default(), "limit for a message": nil} {
		var warning error
		s := Scanner{Model: model, Out: io.Discard, Mask: redact.New(nil), Warn: func(err error) { warning = err }}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s.Path(path)
		runtime.ReadMemStats(&after)
		used := after.TotalAlloc - before.TotalAlloc
		if !s.Failed || !strings.Contains(warning.Error(), want) || used > 1<<20 {
			t.Errorf("%v, after %d bytes", warning, used)
		}
	}
}

func TestAStreamIsRefusedAtTheLimit(t *testing.T) {
	tooLarge := errors.New("too large")
	for size, want := range map[int]error{100: nil, 101: tooLarge} {
		s := Scanner{Model: content.Default(), Out: io.Discard}
		stream := &text{r: strings.NewReader(strings.Repeat("a", size)), left: 100, tooLarge: tooLarge}
		if err := s.injections(stream, true); !errors.Is(err, want) {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}
