package catalog

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/klauspost/compress/s2"

	"tracekit/internal/config"
	"tracekit/signer/ledger"
)

const (
	// format changes whenever what is noted does. The MAC covers it.
	format = "tracekit-catalog/3"

	folder       = "catalog"
	contentsFile = "contents"
	secretFile   = "secret"
	// maxFile is far above the notes on any segment, and on a ledger of a billion records.
	maxFile = 256 << 20
	// grace is how long a file stays that no contents name, as another reader may be about to name it.
	grace = 10 * time.Minute
)

// A store keeps a catalog's files: the contents, which bear the MAC, and those
// that they name by their digests. Without a folder it keeps them in memory.
// It never fails to write, as nothing depends on that but speed.
type store struct {
	root   *os.Root
	secret []byte

	mu   sync.Mutex
	held map[string][]byte
}

// openStore returns the store of the ledger in dir. Its owner keeps that in the
// ledger, under a secret derived from its key. Others keep their own.
func openStore(dir string) *store {
	s := &store{held: map[string][]byte{}}
	key, err := ledger.ReadPrivateKey(dir)
	if err == nil && s.open(dir, folder) {
		s.secret = key.Derive(format)
		return s
	}
	if !worthKeeping(dir) {
		return s
	}
	path, _ := filepath.Abs(dir) // the name only keeps ledgers apart
	own := filepath.Join(config.StateDir(), folder)
	if !filepath.IsAbs(own) || os.MkdirAll(own, 0o700) != nil || !s.open(own, name([]byte(path))) {
		return s
	}
	s.secret = s.read(secretFile)
	if len(s.secret) == 0 {
		s.secret = []byte(rand.Text())
		s.write(secretFile, s.secret)
	}
	return s
}

// worthKeeping reports whether a ledger takes long enough to verify for a catalog
// outside it, which outlives the ledger.
func worthKeeping(dir string) bool {
	const small = 256 << 10
	files, _ := ledger.Files(dir)
	defer ledger.CloseFiles(files)
	var size int64
	for _, file := range files {
		size += file.Stamp.Size
	}
	return size > small
}

// open makes or opens a folder in another, if that is the caller's and can be written.
func (s *store) open(parent, name string) bool {
	var stat syscall.Stat_t
	const writable = 2
	if syscall.Stat(parent, &stat) != nil || int(stat.Uid) != os.Geteuid() || syscall.Access(parent, writable) != nil {
		return false
	}
	outer, err := os.OpenRoot(parent)
	if err != nil {
		return false
	}
	defer outer.Close()
	_ = outer.Mkdir(name, 0o700) // it may exist
	if info, err := outer.Lstat(name); err != nil || !info.IsDir() {
		return false
	}
	s.root, err = outer.OpenRoot(name)
	return err == nil
}

func (s *store) close() {
	if s.root != nil {
		s.root.Close()
	}
}

func name(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (s *store) read(name string) []byte {
	if s.root == nil {
		return nil
	}
	if info, err := s.root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxFile {
		return nil
	}
	data, _ := s.root.ReadFile(name)
	return data
}

// write does not sync, as a file that a crash spoils is made again.
func (s *store) write(name string, data []byte) (written bool) {
	if s.root == nil {
		return false
	}
	temporary := "." + rand.Text()
	if s.root.WriteFile(temporary, data, 0o600) == nil && s.root.Rename(temporary, name) == nil {
		return true
	}
	_ = s.root.Remove(temporary)
	return false
}

func encode(value any) []byte {
	var text bytes.Buffer
	_ = gob.NewEncoder(&text).Encode(value) // plain data
	return s2.Encode(nil, text.Bytes())
}

// decode is only for data that is known to be from encode.
func decode(data []byte, value any) error {
	text, err := s2.Decode(nil, data)
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(text)).Decode(value)
}

// put stores a value and returns its name. One that is not final waits in memory for save.
func (s *store) put(value any, final bool) string {
	data := encode(value)
	return s.putNamed(name(data), data, final)
}

func (s *store) putNamed(name string, data []byte, final bool) string {
	if !final || !s.write(name, data) {
		s.keep(name, data)
	}
	return name
}

func (s *store) keep(name string, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held[name] = data
}

func (s *store) kept(name string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held[name]
}

// get returns the data that a name stands for, or nil. A file in parts is checked as they are loaded.
func (s *store) get(wanted string) []byte {
	if data := s.kept(wanted); data != nil {
		return data
	}
	data := s.read(wanted)
	if !strings.HasPrefix(wanted, partsPrefix) && name(data) != wanted {
		return nil
	}
	return data
}

func (s *store) load(name string, value any) error {
	data := s.get(name)
	if data == nil || decode(data, value) != nil {
		return errWrong
	}
	return nil
}

// hold keeps files in memory, and reports whether they were all there.
func (s *store) hold(names ...string) bool {
	for _, name := range names {
		data := s.get(name)
		if data == nil {
			return false
		}
		s.keep(name, data)
	}
	return true
}

func namesIn(segments []*Segment) map[string]bool {
	names := map[string]bool{contentsFile: true, secretFile: true}
	for _, segment := range segments {
		names[segment.Details], names[segment.Keys] = true, true
	}
	return names
}

// retain lets go of what it holds for other segments than these.
func (s *store) retain(segments []*Segment) {
	used := namesIn(segments)
	maps.DeleteFunc(s.held, func(name string, _ []byte) bool { return !used[name] })
}

func (s *store) mac(data []byte) []byte {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte(format))
	mac.Write(data)
	return mac.Sum(nil)
}

// contents returns the segments that were saved, if the MAC is right.
func (s *store) contents() (segments []*Segment) {
	data := s.read(contentsFile)
	if len(data) < sha256.Size || !hmac.Equal(data[:sha256.Size], s.mac(data[sha256.Size:])) {
		return nil
	}
	if decode(data[sha256.Size:], &segments) != nil {
		return nil
	}
	return segments
}

// save replaces the contents, and removes the files that they do not name.
func (s *store) save(segments []*Segment) {
	for name, data := range s.held {
		if !s.write(name, data) {
			return
		}
	}
	data := encode(segments)
	if !s.write(contentsFile, append(s.mac(data), data...)) {
		return
	}
	used := namesIn(segments)
	entries, _ := fs.ReadDir(s.root.FS(), ".")
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && !used[entry.Name()] && time.Since(info.ModTime()).Abs() > grace {
			_ = s.root.Remove(entry.Name())
		}
	}
}
