package risk

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"tracekit/guard/gate/decision"
	"tracekit/internal/atomicfile"
	"tracekit/internal/redact"
)

// Limits on a history. Past them the oldest entry goes.
const (
	maxNotes   = 256
	maxPrompts = 3
	maxPath    = 4096
)

// A History is what the earlier calls of a session mean for the next. It holds
// no file contents. The zero value is a new session.
type History struct {
	mu       sync.Mutex
	memory   memory
	changed  bool
	approved []decision.Act
}

type memory struct {
	Version int `json:"version"`
	// Project is the folder that the session works in.
	Project string `json:"project,omitempty"`
	// SawSecret is set once a call has shown the agent a secret.
	SawSecret bool     `json:"saw_secret,omitempty"`
	Files     []note   `json:"files,omitempty"`
	Prompts   []string `json:"prompts,omitempty"`
}

// A note is what is known of a file that the session wrote.
type note struct {
	Path  string `json:"path"`
	Marks marks  `json:"marks,omitempty"`
	// IfRun holds the risks of running it.
	IfRun findings `json:"if_run,omitempty"`
}

func (h *History) file(path string) note {
	h.mu.Lock()
	defer h.mu.Unlock()
	if i := slices.IndexFunc(h.memory.Files, func(n note) bool { return n.Path == path }); i >= 0 {
		return h.memory.Files[i]
	}
	return note{Path: path}
}

func (h *History) project() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.memory.Project
}

func (h *History) sawSecret() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.memory.SawSecret
}

// Prompts returns the latest prompts, oldest first.
func (h *History) Prompts() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.memory.Prompts)
}

// AddPrompt keeps a prompt, which the caller has masked.
func (h *History) AddPrompt(prompt string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.memory.Prompts, h.changed = appendCapped(h.memory.Prompts, prompt, maxPrompts), true
}

// Add keeps what a call that may run means for later ones.
func (h *History) Add(a *Assessment) {
	h.mu.Lock()
	defer h.mu.Unlock()
	m, learned := &h.memory, a.learned
	if learned.Project != "" && learned.Project != m.Project && len(learned.Project) <= maxPath {
		m.Project, h.changed = learned.Project, true
	}
	if learned.SawSecret && !m.SawSecret {
		m.SawSecret, h.changed = true, true
	}
	for _, next := range learned.Files {
		before := len(m.Files)
		m.Files = slices.DeleteFunc(m.Files, func(n note) bool { return n.Path == next.Path })
		h.changed = h.changed || len(m.Files) < before
		if (next.Marks != 0 || len(next.IfRun) > 0) && len(next.Path) <= maxPath {
			m.Files, h.changed = appendCapped(m.Files, next, maxNotes), true
		}
	}
}

func appendCapped[T any](list []T, item T, limit int) []T {
	return append(slices.Delete(list, 0, max(0, len(list)+1-limit)), item)
}

// keepHistory is how long the history of an idle session stays on disk.
const keepHistory = 7 * 24 * time.Hour

func historyFile(dir, session string) string {
	return filepath.Join(dir, fmt.Sprintf("%x.json", sha256.Sum256([]byte(session))))
}

// LoadHistory reads a session's history from dir. A missing or damaged file
// gives a new one, as the user could delete it anyway.
func LoadHistory(dir, session string) *History {
	h := new(History)
	data, err := os.ReadFile(historyFile(dir, session))
	if err != nil || json.Unmarshal(data, &h.memory) != nil {
		return new(History)
	}
	return h
}

// Save writes the history to dir if it has changed, and removes old ones.
func (h *History) Save(dir, session string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.changed || session == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepHistory {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	h.memory.Version = 1
	data, err := json.Marshal(h.memory)
	if err != nil {
		return err
	}
	return atomicfile.Swap(historyFile(dir, session), data, 0o600)
}

// maxBrief is the most of a call that a history or a decision quotes, in bytes.
const maxBrief = 300

// Brief masks text, and only then cuts it, since half a secret is not recognised.
func Brief(mask *redact.Redactor, text string) string {
	text = mask.String(text)
	if len(text) <= maxBrief {
		return text
	}
	return strings.ToValidUTF8(text[:maxBrief], "") + "..."
}
