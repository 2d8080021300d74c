package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"tracekit/sensor"
	"tracekit/sensor/importer"
)

const (
	logName  = "log"
	homeName = "home"
	// pidStep and pidLimit move each copy to pids of its own, which in time wrap around.
	pidStep, pidLimit = 1 << 12, 1 << 22
)

// A seed is one recorded run.
type seed struct {
	effects []sensor.Effect
	files   map[string][]byte // the home
	// sessions are the ids that name transcripts.
	sessions []string
}

var (
	sessionFile = regexp.MustCompile(`/projects/[^/]+/([-0-9a-f]{36})\.jsonl$`)
	timestamp   = regexp.MustCompile(`20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d`)
)

func loadSeed(log, home string, uid uint32) (*seed, error) {
	reader, err := importer.Open([]string{log}, importer.Options{UID: &uid})
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	s := &seed{files: map[string][]byte{}}
	for err == nil {
		var batch []sensor.Effect
		batch, err = reader.Next(context.Background())
		s.effects = append(s.effects, batch...)
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	} else if reader.Stats().Effects == 0 {
		return nil, fmt.Errorf("%s has no effect of uid %d", log, uid)
	}
	return s, fs.WalkDir(os.DirFS(home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			s.files[name], err = os.ReadFile(filepath.Join(home, name))
		}
		if m := sessionFile.FindStringSubmatch(name); m != nil {
			s.sessions = append(s.sessions, m[1])
		}
		return err
	})
}

// repeat writes copies of the run into dir until the log has size bytes.
func (s *seed) repeat(dir string, f format, size int64) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(dir, logName))
	if err != nil {
		return err
	}
	defer log.Close()
	period := s.effects[len(s.effects)-1].Time.Sub(s.effects[0].Time).Truncate(time.Second) + 2*time.Second
	var text bytes.Buffer
	for n := 0; size > 0; n++ {
		delay, ids := time.Duration(n)*period, s.renamer(n)
		text.Reset()
		render := f.open(&text)
		for _, e := range s.effects {
			if e.Kind != sensor.Stop && (e.Kind != sensor.Start || n == 0) {
				render(shift(e, n, delay))
			}
		}
		written, err := ids.WriteString(log, text.String())
		if err := errors.Join(err, s.writeHome(filepath.Join(dir, homeName), n, delay, ids)); err != nil {
			return err
		}
		size -= int64(written)
	}
	return log.Close()
}

// renamer gives copy n session and call ids of its own.
func (s *seed) renamer(n int) *strings.Replacer {
	pairs := []string{"toolu_", fmt.Sprint("toolu_", n, "x")}
	for _, id := range s.sessions {
		pairs = append(pairs, id, fmt.Sprintf("%08x%s", n, id[8:]))
	}
	return strings.NewReplacer(pairs...)
}

func shift(e sensor.Effect, n int, delay time.Duration) *sensor.Effect {
	e.Time = e.Time.Add(delay)
	for _, id := range []*sensor.ProcessID{&e.Process, &e.Parent, &e.Lineage[0], &e.Lineage[1], &e.Lineage[2]} {
		if id.PID > 1 {
			id.PID, id.Start = 2+(id.PID+uint32(n)*pidStep)%(pidLimit-2), id.Start+uint64(delay)
		}
	}
	return &e
}

func (s *seed) writeHome(home string, n int, delay time.Duration, ids *strings.Replacer) error {
	for name, content := range s.files {
		renamed := filepath.Join(home, ids.Replace(name))
		if ids.Replace(name) != name {
			content = timestamp.ReplaceAllFunc([]byte(ids.Replace(string(content))), func(text []byte) []byte {
				const layout = "2006-01-02T15:04:05"
				t, _ := time.Parse(layout, string(text))
				return t.Add(delay).AppendFormat(nil, layout)
			})
		} else if n > 0 {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(renamed), 0o755), os.WriteFile(renamed, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}
