// Package taints carries tainted files from one run to the next.
package taints

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"tracekit/internal/atomicfile"
	"tracekit/internal/config"
	"tracekit/internal/record"
	"tracekit/reconcile"
)

const taintsVersion = 1

// A Store is the file that holds the taints of one ledger.
// Several processes may use it at once.
type Store struct {
	path string
	// known are the paths that this process holds to be tainted, and seen is
	// the file as it was when they were last compared with it.
	known map[string]bool
	seen  fs.FileInfo
}

type taintsFile struct {
	Version int               `json:"version"`
	Tainted []reconcile.Taint `json:"tainted"`
	// Accepted waits here for a pipeline to store it in the ledger.
	Accepted []record.Accept `json:"accepted,omitempty"`
	// Exact holds the paths that are not UTF-8, which JSON's strings would
	// change, by their place in Tainted.
	Exact map[int][]byte `json:"exact,omitempty"`
}

// Open returns the taints that are kept in dir. It reads nothing yet.
func Open(dir string) *Store {
	return &Store{path: filepath.Join(dir, "taints.json"), known: map[string]bool{}}
}

// OfLedger returns the taints that go with the ledger in dir. Those of the default
// ledger lie beside it, as do a service's, which cannot write in its ledger's folder.
func OfLedger(dir string) *Store {
	dir = filepath.Clean(dir)
	beside := config.Paths{State: filepath.Dir(dir)}
	_, noService := os.Stat(filepath.Join(beside.State, config.ServiceState))
	if dir == config.OwnLedger() || noService == nil && dir == beside.Ledger() {
		return Open(beside.State)
	}
	return Open(dir)
}

// List returns the tainted files.
func (t *Store) List() ([]reconcile.Taint, error) {
	file, err := t.read()
	for _, taint := range file.Tainted {
		t.known[taint.Path] = true
	}
	return file.Tainted, err
}

// Has reports whether this process holds a file to be tainted. A nil store holds none.
func (t *Store) Has(path string) bool {
	if t == nil {
		return false
	}
	_, known := t.known[path]
	return known
}

// Add keeps a taint, in place of any earlier one of that file and user.
func (t *Store) Add(taint reconcile.Taint) error {
	err := t.update(func(file *taintsFile) error {
		same := func(old reconcile.Taint) bool { return old.Path == taint.Path && old.UID == taint.UID }
		file.Tainted = append(slices.DeleteFunc(file.Tainted, same), taint)
		return nil
	})
	t.known[taint.Path] = err == nil
	return err
}

// Lift drops the taint of a file that is again as it was.
func (t *Store) Lift(path string) error {
	delete(t.known, path)
	return t.update(func(file *taintsFile) error {
		file.Tainted = slices.DeleteFunc(file.Tainted, of(path))
		return nil
	})
}

// Accept lifts the taint of a file, also for pipelines that are running.
func (t *Store) Accept(a record.Accept) error {
	return t.update(func(file *taintsFile) error {
		before := len(file.Tainted)
		file.Tainted = slices.DeleteFunc(file.Tainted, of(a.Path))
		if len(file.Tainted) == before {
			return fmt.Errorf("%s is not tainted", a.Path)
		}
		file.Accepted = append(file.Accepted, a)
		return nil
	})
}

// Changes calls lift for each taint that another process has accepted, and
// store for each acceptance that no ledger holds yet. It costs one stat when
// nothing has changed.
func (t *Store) Changes(lift func(path string), store func(record.Accept)) error {
	info, err := os.Stat(t.path)
	if err != nil || t.seen != nil && unchanged(info, t.seen) {
		return nil
	}
	t.seen = info
	file, err := t.read()
	if err != nil {
		return err
	}
	for path, saved := range t.known {
		if saved && !slices.ContainsFunc(file.Tainted, of(path)) {
			delete(t.known, path)
			lift(path)
		}
	}
	if len(file.Accepted) == 0 {
		return nil
	}
	return t.update(func(file *taintsFile) error {
		for _, a := range file.Accepted {
			store(a)
		}
		file.Accepted = nil
		return nil
	})
}

func of(path string) func(reconcile.Taint) bool {
	return func(t reconcile.Taint) bool { return t.Path == path }
}

func unchanged(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

func (t *Store) read() (taintsFile, error) {
	var file taintsFile
	data, err := os.ReadFile(t.path)
	if errors.Is(err, fs.ErrNotExist) {
		return taintsFile{Version: taintsVersion}, nil
	}
	if err != nil {
		return file, err
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return file, fmt.Errorf("%s: %w", t.path, err)
	}
	if file.Version != taintsVersion {
		return file, fmt.Errorf("%s has version %d, and this tracekit reads version %d", t.path, file.Version, taintsVersion)
	}
	for i := range file.Tainted {
		file.Tainted[i].Path = cmp.Or(string(file.Exact[i]), file.Tainted[i].Path)
	}
	return file, nil
}

// update replaces the file in one step, while it holds a lock beside it.
func (t *Store) update(change func(*taintsFile) error) error {
	lock, err := os.OpenFile(t.path+".lock", os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return fmt.Errorf("lock %s: %w", t.path, err)
	}
	file, err := t.read()
	if err != nil {
		return err
	}
	if err := change(&file); err != nil {
		return err
	}
	file.Exact = map[int][]byte{}
	for i, taint := range file.Tainted {
		if !utf8.ValidString(taint.Path) {
			file.Exact[i] = []byte(taint.Path)
		}
	}
	data, err := json.Marshal(file)
	if err != nil {
		return err
	}
	return atomicfile.Write(t.path, append(data, '\n'), 0o600)
}
