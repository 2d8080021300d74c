package codex

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tracekit/agent/internal/hooks"
	"tracekit/internal/field"
	"tracekit/transcript"
)

var hookKinds = hooks.Kinds{
	"PreToolUse": transcript.HookCall, "UserPromptSubmit": transcript.HookPrompt, "Stop": transcript.HookStop,
}

// Codex runs a call whose hook answers "ask", so no event has CanAsk.
var hookDialect = transcript.Hooks{
	Recognizes: func(event transcript.Value) bool {
		return event.Get("turn_id").Exists() || strings.Contains(event.Get("transcript_path").Str(), "/rollout-")
	},
	Read: hookKinds.Read, Use: toolUse, Reply: hooks.Reply, Attach: attach,
	ManagedFile: "/etc/codex/requirements.toml", Manage: manage,
	Skips: "Codex runs no hook for what it types into a running command",
}

func toolUse(tool string, input transcript.Value, cwd string) (transcript.ToolUse, bool) {
	if tool == "Bash" { // a hook's name for each of the shell tools
		tool = "exec_command"
	}
	p := parser{log: &transcript.Log{Cwd: cwd}}
	u := transcript.ToolUse{Call: p.call("", tool, input)}
	switch {
	case tool == "view_image":
		u.Shows = hooks.Strings(input, "path")
	case tool == "web_search":
		u.Remote = true
	case tool == "apply_patch":
		patch := strings.Join(append(hooks.Strings(input, "command", "input", "patch"), input.Str()), "\n")
		u.Changes, u.Edits = field.Patch(cwd, patch), field.Edits(cwd, patch)
	case u.Kind == transcript.File: // a command that is only a patch, which is scored as the command
		setCommand(&u.Call, input.First("cmd", "command"))
	default:
		u.Typable = u.Kind == transcript.Shell
		return u, u.Kind != transcript.Passive
	}
	return u, true
}

const blockStart, blockEnd = "# Start of the tracekit gate\n", "# End of the tracekit gate\n"

// manage keeps a marked block at the end of the file, so that the
// administrator's comments stay.
func manage(old []byte, hook *transcript.ManagedHook) ([]byte, error) {
	before, block, started := strings.Cut(string(old), blockStart)
	_, after, ended := strings.Cut(block, blockEnd)
	if started && !ended {
		return nil, fmt.Errorf("the line %q is missing", strings.TrimSpace(blockEnd))
	}
	text := before + after
	if hook == nil {
		return []byte(text), nil
	}
	features, err := requireFeatures(text)
	if err != nil {
		return nil, err
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	text += blockStart + features
	const table = "[[hooks.%s]]\n[[hooks.%[1]s.hooks]]\ntype = \"command\"\ncommand = %q\ntimeout = %d\n"
	for _, name := range slices.Sorted(maps.Keys(hookKinds)) {
		text += fmt.Sprintf(table, name, hooks.Command(hook, hookKinds[name]), hook.Seconds)
	}
	text += blockEnd
	return []byte(text), decodeRequirements(text, new(requirements))
}

type requirements struct{ Features map[string]bool }

// requireFeatures returns the table that keeps hooks on and terminals off, unless
// the administrator has one. With no terminal, write_stdin cannot type into a command.
func requireFeatures(text string) (string, error) {
	var own requirements
	if err := decodeRequirements(text, &own); err != nil {
		return "", err
	}
	_, choseTerminals := own.Features["unified_exec_tty"]
	switch {
	case own.Features == nil:
		return "[features]\nhooks = true\nunified_exec_tty = false\n", nil
	case !own.Features["hooks"]:
		return "", errors.New("add `hooks = true` under [features], so that users cannot switch hooks off")
	case !choseTerminals:
		return "", errors.New("add `unified_exec_tty = false` under [features], so that Codex cannot type past the gate")
	}
	return "", nil
}

func decodeRequirements(text string, into *requirements) error {
	err := toml.Unmarshal([]byte(text), into)
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}
