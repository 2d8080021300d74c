package pipeline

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

	"tracekit/internal/config"
	"tracekit/internal/record"
	"tracekit/reconcile"
)

const taintsVersion = 1

// Taints is the file that carries tainted files from one run to the next.
// Several processes may use it at once.
type Taints struct {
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

// OpenTaints returns the taints that are kept in dir. It reads nothing yet.
func OpenTaints(dir string) *Taints {
	return &Taints{path: filepath.Join(dir, "taints.json"), known: map[string]bool{}}
}

// List returns the tainted files.
func (t *Taints) List() ([]reconcile.Taint, error) {
	file, err := t.read()
	for _, taint := range file.Tainted {
		t.known[taint.Path] = true
	}
	return file.Tainted, err
}

func (t *Taints) has(path string) bool {
	if t == nil {
		return false
	}
	_, known := t.known[path]
	return known
}

// Add keeps a taint, in place of any earlier one of that file.
func (t *Taints) Add(taint reconcile.Taint) error {
	err := t.update(func(file *taintsFile) error {
		file.Tainted = append(without(file.Tainted, taint.Path), taint)
		return nil
	})
	t.known[taint.Path] = err == nil
	return err
}

// Accept lifts the taint of a file, also for pipelines that are running.
func (t *Taints) Accept(a record.Accept) error {
	return t.update(func(file *taintsFile) error {
		before := len(file.Tainted)
		if file.Tainted = without(file.Tainted, a.Path); len(file.Tainted) == before {
			return fmt.Errorf("%s is not tainted", a.Path)
		}
		file.Accepted = append(file.Accepted, a)
		return nil
	})
}

// Changes calls lift for each taint that another process has accepted, and
// store for each acceptance that no ledger holds yet. It costs one stat when
// nothing has changed.
func (t *Taints) Changes(lift func(path string), store func(record.Accept)) error {
	info, err := os.Stat(t.path)
	if err != nil || t.seen != nil && os.SameFile(info, t.seen) && info.ModTime().Equal(t.seen.ModTime()) && info.Size() == t.seen.Size() {
		return nil
	}
	t.seen = info
	file, err := t.read()
	if err != nil {
		return err
	}
	for path, saved := range t.known {
		if saved && !slices.ContainsFunc(file.Tainted, func(taint reconcile.Taint) bool { return taint.Path == path }) {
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

func without(taints []reconcile.Taint, path string) []reconcile.Taint {
	return slices.DeleteFunc(taints, func(t reconcile.Taint) bool { return t.Path == path })
}

func (t *Taints) read() (taintsFile, error) {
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
func (t *Taints) update(change func(*taintsFile) error) error {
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
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return config.WriteFile(t.path, append(data, '\n'), 0o600)
}
