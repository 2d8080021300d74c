package batch

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tracekit/internal/atomicfile"
	"tracekit/internal/private"
	"tracekit/pipeline/seen"
	"tracekit/reconcile"
)

const (
	printedHeader = "tracekit printed 1 "
	// maxPrinted is how many of the latest verdicts are known not to be news.
	maxPrinted = 1 << 16
)

// Printed remembers which verdicts a watch over some inputs has printed. Its file
// has a header, and then the [seen.News] of each verdict on a line.
type Printed struct {
	// Since is when the first watch over these inputs began.
	Since time.Time
	// Count is the number of verdicts that earlier watches printed.
	Count int
	file  *os.File
	set   *seen.Set
}

// OpenPrinted opens the list for the inputs, which it keeps in dir. With forget
// it empties the list.
func OpenPrinted(dir string, inputs []string, forget bool) (*Printed, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(strings.Join(inputs, "\x00")))
	mode := os.O_RDWR | os.O_CREATE | os.O_APPEND
	if forget {
		mode |= os.O_TRUNC
	}
	file, err := os.OpenFile(filepath.Join(dir, fmt.Sprintf("printed-%x", sum[:8])), mode, 0o600)
	if err != nil {
		return nil, err
	}
	p := &Printed{Since: time.Now(), file: file, set: seen.NewSet(maxPrinted)}
	if err := p.load(); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return p, nil
}

func (p *Printed) load() error {
	lines := bufio.NewScanner(p.file)
	if !lines.Scan() {
		_, err := fmt.Fprintln(p.file, printedHeader+p.Since.Format(time.RFC3339Nano))
		return err
	}
	since, known := strings.CutPrefix(lines.Text(), printedHeader)
	if !known || p.Since.UnmarshalText([]byte(since)) != nil {
		return fmt.Errorf("unknown header %q", lines.Text())
	}
	for lines.Scan() {
		p.inherit(lines.Text())
	}
	return lines.Err()
}

func (p *Printed) inherit(news string) {
	if key := seen.Text(news); !p.set.Has(key) {
		p.set.Inherit(key)
		p.Count++
	}
}

// Adopt counts the JSON verdicts in an output file as printed, since a kill can
// come between printing one and noting it. It cuts off a half-written last line.
func (p *Printed) Adopt(output string) error {
	file, err := private.Open(output, os.O_RDWR)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return err
	}
	var whole int64
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		switch {
		case errors.Is(err, io.EOF) && bytes.HasPrefix(line, []byte(`{"id":`)):
			return file.Truncate(whole)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		whole += int64(len(line))
		if v := new(reconcile.Verdict); json.Unmarshal(line, v) == nil {
			p.inherit(seen.News(v))
		}
	}
}

// Once returns a printer that skips what has been printed, and pending verdicts.
func (p *Printed) Once(show func(*reconcile.Verdict) error) func(*reconcile.Verdict) error {
	return func(v *reconcile.Verdict) error {
		if !v.Final() {
			return nil
		}
		news := seen.News(v)
		again := p.set.Has(seen.Text(news))
		p.set.Add(seen.Text(news))
		if again {
			return nil
		}
		if err := show(v); err != nil {
			return err
		}
		_, err := io.WriteString(p.file, news+"\n")
		return err
	}
}

// Trim takes the verdicts off the list that the inputs no longer give, as after a
// log was deleted. Call it last, and only after a watch that settled everything.
func (p *Printed) Trim() error {
	gone := seen.NewSet(0)
	for _, key := range p.set.Inherited() {
		gone.Inherit(key)
	}
	return atomicfile.Fill(p.file.Name(), 0o600, func(file *os.File) error {
		lines, kept := bufio.NewScanner(io.NewSectionReader(p.file, 0, 1<<62)), bufio.NewWriter(file)
		for lines.Scan() {
			if !gone.Has(seen.Text(lines.Text())) {
				fmt.Fprintln(kept, lines.Text())
			}
		}
		return cmp.Or(lines.Err(), kept.Flush())
	})
}

// Close closes the list.
func (p *Printed) Close() error { return p.file.Close() }
