// Package scan reads files and folders, and prints the prompt injections or the claims in them.
package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tracekit/claim/prose"
	"tracekit/guard/content"
	"tracekit/internal/redact"
)

// MaxBytes is the size of the largest text that is searched for injections.
const MaxBytes = 256 << 20

// A Scanner prints what it finds in texts, and counts them.
type Scanner struct {
	// Model finds injections. With none, the scanner lists claims.
	Model *content.Model
	Out   io.Writer
	JSON  bool
	Mask  *redact.Redactor
	// Warn is told what could not be read or shown. That does not stop the rest.
	Warn func(error)

	// Files counts the texts that were opened, and Flagged those with an injection.
	Files, Flagged int
	// Failed is set once something could not be read.
	Failed bool
}

// Path scans a file, all the files in a folder, or standard input for "-".
func (s *Scanner) Path(root string) {
	if info, err := os.Stat(root); root == "-" || err != nil || !info.IsDir() {
		s.fail(s.file(root, true))
		return
	}
	s.fail(fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			err = s.file(filepath.Join(root, name), false)
		}
		s.fail(err)
		return nil
	}))
}

func (s *Scanner) fail(err error) {
	if err != nil {
		s.Failed = true
		s.Warn(err)
	}
}

func (s *Scanner) file(path string, named bool) error {
	f := os.Stdin
	if path != "-" {
		opened, err := os.Open(path)
		if err != nil {
			return err
		}
		defer opened.Close()
		f = opened
	}
	// UTF-16 is announced by a byte order mark.
	t := &text{path: path, r: transform.NewReader(f, unicode.BOMOverride(transform.Nop)), left: MaxBytes}
	t.tooLarge = fmt.Errorf("%s is larger than %d MiB, the limit for a text: scan it in parts", path, MaxBytes>>20)
	if s.Model == nil {
		t.left = prose.MaxBytes
		t.tooLarge = fmt.Errorf("%s is larger than %d KiB, the limit for a message", path, prose.MaxBytes>>10)
	}
	if info, err := f.Stat(); err == nil && info.Size() > int64(t.left) {
		return t.tooLarge
	}
	s.Files++
	if s.Model == nil {
		return s.claims(t)
	}
	return s.injections(t, named)
}

// A text reads a file up to a limit, and notes whether it is text at all.
type text struct {
	path     string
	r        io.Reader
	left     int
	tooLarge error
	binary   bool
}

func (t *text) Read(p []byte) (int, error) {
	n, err := t.r.Read(p)
	t.left -= n
	t.binary = t.binary || bytes.IndexByte(p[:n], 0) >= 0
	if t.left < 0 {
		return 0, t.tooLarge
	}
	return n, err
}

func (t *text) notText() error {
	return errors.New(t.path + " has NUL bytes, so it is not text; unpack or convert it first")
}
