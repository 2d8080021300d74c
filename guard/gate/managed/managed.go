// Package managed puts the gate's hook in the settings that only root can
// change, for every agent that has hooks.
package managed

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/agent"
	"tracekit/internal/atomicfile"
	"tracekit/transcript"
)

// hookSeconds is how long an agent waits for the hook. An agent that gives up
// runs the call, so this is longer than the hook's own wait.
const hookSeconds = 30

// Install makes every agent on the host whose files are under root run
// `executable hook` before each tool call. It keeps the other settings in
// their files, and returns the files that it changed.
func Install(root, executable string) ([]string, error) {
	quoted, err := syntax.Quote(executable, syntax.LangPOSIX)
	if err != nil || !filepath.IsAbs(executable) {
		return nil, fmt.Errorf("the hook needs an absolute path of plain characters, not %q", executable)
	}
	return editAll(root, quoted)
}

// Uninstall takes out what [Install] put in, and returns the files that it changed.
func Uninstall(root string) ([]string, error) { return editAll(root, "") }

// A State is what an agent's managed file holds of the gate.
type State struct {
	// Since is when the file was written. It is zero if the hook is not in it.
	Since time.Time
	// Complete says that the hook is there for every kind of event. An earlier
	// release installed it for fewer.
	Complete bool
}

// Inspect returns the state of the managed file of an agent that has hooks.
func Inspect(root string, a *transcript.Agent) State {
	name := filepath.Join(root, a.Hooks.ManagedFile)
	text, _ := os.ReadFile(name)
	installed := bytes.Count(text, []byte(transcript.HookWords))
	info, err := os.Stat(name)
	if err != nil || installed == 0 {
		return State{}
	}
	fresh, _ := a.Hooks.Manage(nil, hookOf("tracekit", a))
	return State{Since: info.ModTime(), Complete: installed >= bytes.Count(fresh, []byte(transcript.HookWords))}
}

// hookOf returns the hook that runs a quoted executable, or nil if there is none.
func hookOf(executable string, a *transcript.Agent) *transcript.ManagedHook {
	if executable == "" {
		return nil
	}
	// Agents run a call when its hook fails with any status but 2.
	command := executable + transcript.HookWords + a.Name
	return &transcript.ManagedHook{Blocking: command + " || exit 2", Passing: command + " || true", Seconds: hookSeconds}
}

// editAll changes nothing unless it understands every file.
func editAll(root, executable string) (changed []string, err error) {
	var texts [][]byte
	for _, a := range agent.All() {
		if a.Hooks == nil || a.Hooks.ManagedFile == "" {
			continue
		}
		name := filepath.Join(root, a.Hooks.ManagedFile)
		old, err := os.ReadFile(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if executable == "" && !bytes.Contains(old, []byte(transcript.HookWords)) {
			continue
		}
		text, err := a.Hooks.Manage(bytes.TrimPrefix(old, []byte("\ufeff")), hookOf(executable, a))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if !bytes.Equal(text, old) {
			changed, texts = append(changed, name), append(texts, text)
		}
	}
	for i, name := range changed {
		if err := write(name, texts[i]); err != nil {
			return changed[:i], err
		}
	}
	return changed, nil
}

func write(name string, text []byte) error {
	if len(text) == 0 {
		return os.Remove(name)
	}
	if err := mkdirForAll(filepath.Dir(name)); err != nil {
		return err
	}
	return atomicfile.Write(name, text, 0o644)
}

// mkdirForAll makes folders that every user can read, whatever the umask.
func mkdirForAll(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(mkdirForAll(filepath.Dir(dir)), os.Mkdir(dir, 0o755), os.Chmod(dir, 0o755))
}
