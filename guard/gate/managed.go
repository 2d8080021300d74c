package gate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"mvdan.cc/sh/v3/syntax"
)

// hookSeconds is how long an agent waits for the hook. An agent that gives up
// runs the call, so this is longer than the hook's own wait.
const hookSeconds = 30

// A managedFile holds settings that only root can change. Its edit returns the
// new text, with the hooks of the given executable or with none; nil removes it.
type managedFile struct {
	path string
	edit func(old []byte, executable string) ([]byte, error)
}

func managedFiles() []managedFile {
	return []managedFile{
		{"/etc/claude-code/managed-settings.d/tracekit.json", editClaude},
		{"/etc/codex/requirements.toml", editCodex},
		{"/etc/gemini-cli/settings.json", editGemini},
	}
}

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

// editAll changes nothing unless it understands every file.
func editAll(root, executable string) (changed []string, err error) {
	var texts [][]byte
	for _, file := range managedFiles() {
		name := filepath.Join(root, file.path)
		old, err := os.ReadFile(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if executable == "" && !bytes.Contains(old, []byte(hookWords)) {
			continue
		}
		text, err := file.edit(bytes.TrimPrefix(old, []byte("\ufeff")), executable)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if !bytes.Equal(text, old) {
			changed, texts = append(changed, name), append(texts, text)
		}
	}
	for i, name := range changed {
		if err := writeManaged(name, texts[i]); err != nil {
			return changed[:i], err
		}
	}
	return changed, nil
}

func writeManaged(name string, text []byte) error {
	if len(text) == 0 {
		return os.Remove(name)
	}
	if err := mkdirForAll(filepath.Dir(name)); err != nil {
		return err
	}
	return replaceFile(name, text, 0o644)
}

// mkdirForAll makes folders that every user can read, whatever the umask.
func mkdirForAll(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(mkdirForAll(filepath.Dir(dir)), os.Mkdir(dir, 0o755), os.Chmod(dir, 0o755))
}

const hookWords = " hook --agent "

// hookCommands returns the commands for a tool call and for a prompt. Agents
// run a call when its hook fails with any status but 2.
func hookCommands(executable, agent string) (call, prompt string) {
	return executable + hookWords + agent + " || exit 2", executable + hookWords + agent + " || true"
}

type hookGroup struct {
	Hooks []hook `json:"hooks"`
}

type hook struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

func group(command string, timeout int) hookGroup {
	return hookGroup{[]hook{{"command", command, timeout}}}
}

func editClaude(_ []byte, executable string) ([]byte, error) {
	if executable == "" {
		return nil, nil
	}
	call, prompt := hookCommands(executable, Claude)
	return indented(struct {
		Disabled bool                   `json:"disableAllHooks"`
		Hooks    map[string][]hookGroup `json:"hooks"`
	}{false, map[string][]hookGroup{"PreToolUse": {group(call, hookSeconds)}, "UserPromptSubmit": {group(prompt, hookSeconds)}}})
}

func indented(value any) ([]byte, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	return append(text, '\n'), err
}

const codexStart, codexEnd = "# Start of the tracekit gate\n", "# End of the tracekit gate\n"

// editCodex keeps a marked block at the end of the file, so that the
// administrator's comments stay.
func editCodex(old []byte, executable string) ([]byte, error) {
	text, rest, _ := strings.Cut(string(old), codexStart)
	_, rest, found := strings.Cut(rest, codexEnd)
	if text += rest; !found && text != string(old) {
		return nil, fmt.Errorf("the line %q is missing", strings.TrimSpace(codexEnd))
	}
	if executable == "" {
		return []byte(text), nil
	}
	var settings struct{ Features map[string]bool }
	if err := decodeTOML(text, &settings); err != nil {
		return nil, err
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	text += codexStart
	if settings.Features == nil {
		text += "[features]\nhooks = true\n"
	} else if !settings.Features["hooks"] {
		return nil, errors.New("add `hooks = true` under [features], so that users cannot switch hooks off")
	}
	const table = "[[hooks.%s]]\n[[hooks.%[1]s.hooks]]\ntype = \"command\"\ncommand = %q\ntimeout = %d\n"
	call, prompt := hookCommands(executable, Codex)
	text += fmt.Sprintf(table, "PreToolUse", call, hookSeconds) + fmt.Sprintf(table, "UserPromptSubmit", prompt, hookSeconds) + codexEnd
	return []byte(text), decodeTOML(text, &settings)
}

func decodeTOML(text string, into any) error {
	err := toml.Unmarshal([]byte(text), into)
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// An object is a JSON object whose other members are kept as they are.
type object map[string]json.RawMessage

func (o object) get(key string, into any) error {
	if raw := o[key]; raw != nil && string(raw) != "null" {
		if err := json.Unmarshal(raw, into); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

// set stores a value, or removes the member if it is empty.
func (o object) set(key string, value any, empty bool) {
	if delete(o, key); !empty {
		o[key], _ = json.Marshal(value) // it holds only strings, numbers and parsed JSON
	}
}

func editGemini(old []byte, executable string) ([]byte, error) {
	settings, events, switches := object{}, object{}, object{}
	if len(bytes.TrimSpace(old)) > 0 {
		if err := json.Unmarshal(old, &settings); err != nil || settings == nil {
			return nil, fmt.Errorf("not a JSON object without comments: %v", err) //nolint:errorlint // err may be nil
		}
	}
	if err := errors.Join(settings.get("hooks", &events), settings.get("hooksConfig", &switches)); err != nil {
		return nil, err
	}
	call, prompt := hookCommands(executable, Gemini)
	for event, command := range map[string]string{"BeforeTool": call, "BeforeAgent": prompt} {
		var groups []json.RawMessage
		if err := events.get(event, &groups); err != nil {
			return nil, err
		}
		groups = slices.DeleteFunc(groups, func(g json.RawMessage) bool { return bytes.Contains(g, []byte(hookWords+Gemini+" ||")) })
		if executable != "" {
			ours, _ := json.Marshal(group(command, hookSeconds*1000))
			groups = append(groups, ours)
		}
		events.set(event, groups, len(groups) == 0)
	}
	switches.set("enabled", true, executable == "" && len(events) == 0)
	settings.set("hooks", events, len(events) == 0)
	settings.set("hooksConfig", switches, len(switches) == 0)
	if len(settings) == 0 {
		return nil, nil
	}
	return indented(settings)
}
