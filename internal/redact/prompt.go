package redact

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// agentNames are the names of the programs that are given prompts.
type agentNames struct {
	names []string
	// starts finds the names, and each of bodyMarks.
	starts *starts
}

func newAgentNames(names []string) *agentNames {
	return &agentNames{names, newStarts(slices.Concat(names, bodyMarks))}
}

// mentioned reports whether text has an agent's name where a program's may be, or else one of some bodyMarks.
func (a *agentNames) mentioned(text string, marks ...string) bool {
	for at := a.starts.next(text, 0); at >= 0; at = a.starts.next(text, at+1) {
		isMark := func(mark string) bool { return text[at] == mark[0] && strings.HasPrefix(text[at:], mark) }
		if a.namedAt(text, at) || slices.ContainsFunc(marks, isMark) {
			return true
		}
	}
	return false
}

func (a *agentNames) namedAt(text string, at int) bool {
	// An escape such as \n or \x27 may come before it.
	apart := at == 0 || class[text[at-1]]&(lower|upper|joiner) == 0 || at > 1 && text[at-2] == '\\'
	if !apart {
		return false
	}
	for _, name := range a.names {
		end := at + len(name)
		if end <= len(text) && text[at] == name[0] && text[at:end] == name && endsProgram(text[end:]) {
			return true
		}
	}
	return false
}

// programEnds are what follows an agent's name in the paths of its installs.
var programEnds = []string{
	"@", ".js", ".mjs", ".exe", "-wrapped", "-x86_64", "-aarch64", "/versions/", "-code", "-cli", "-coding-agent", "-ai",
}

func endsProgram(rest string) bool {
	if rest == "" || class[rest[0]]&(ends|quotes) != 0 {
		return true
	}
	for _, end := range programEnds {
		n := len(end)
		if n <= len(rest) && rest[n-1] == end[n-1] && rest[:n] == end {
			return n == len(rest) || class[end[n-1]]&alnum == 0 || class[rest[n]]&alnum == 0
		}
	}
	return false
}

func (a *agentNames) is(w word) bool {
	return w.redirect == 0 && !strings.ContainsAny(w.text, " \n=") && !isOption(w.text) && a.mentioned(w.text)
}

// runners are the programs that start the one named after them.
var runners = []string{
	"sudo", "env", "exec", "timeout", "nohup", "nice", "time", "command", "setsid", "stdbuf", "xargs", "script", "--",
	"node", "nodejs", "bun", "bunx", "npx", "pnpm", "yarn", "docker", "podman", "setpriv", "runuser", "ssh", "tmux",
}

// in returns the place of the agent that a command runs, or -1. A word with an
// agent's name may also be a pattern or a file, so other words must agree.
func (a *agentNames) in(command []word) int {
	at := slices.IndexFunc(command, a.is)
	if at < 0 {
		return -1
	}
	// One plain word may come first, such as the verb of a sentence about the command.
	first := slices.IndexFunc(command, func(w word) bool { return !strings.Contains(w.text, "=") })
	asked := slices.ContainsFunc(command[at+1:], func(w word) bool { return takesPrompt(w.text) })
	direct := at == first || at == first+1 && !strings.Contains(command[at].text, ".") && len(command[first].text) <= 3
	if direct || asked && !hasProgram(command[:at], "grep", "rg") || hasProgram(command[:at], runners...) {
		return at
	}
	return -1
}

// prompted reports whether what words[i] feeds to its command goes to an agent.
func (a *agentNames) prompted(words []word, i int) bool {
	start, end := commandAround(words, i)
	if end < len(words) && words[end].after == '|' && hasProgram(words[start:end], "cat") {
		start, end = commandAround(words, end)
	}
	return a.in(words[start:end]) >= 0
}

// takesPrompt reports whether an option or a subcommand is followed by a prompt.
func takesPrompt(text string) bool {
	switch text {
	case "-p", "--print", "-i", "--prompt-interactive", "--interactive", "--message", "exec", "run":
		return true
	}
	return strings.HasPrefix(text, "--") && strings.HasSuffix(text, "prompt")
}

func isSentence(text string) bool {
	return strings.ContainsFunc(text, func(c rune) bool { return c == ' ' || c == '\n' || c >= utf8.RuneSelf })
}

// searchPrompts masks the prompts that commands give to agents.
func (a *agentNames) searchPrompts(words []word) {
	for start, previous := 0, 0; start < len(words); {
		end := commandEnd(words, start)
		if at := a.in(words[start:end]); at >= 0 {
			maskPrompts(words[start+at : end])
			if text := echoed(words[previous:start]); text != nil && words[start].after == '|' {
				text.maskBody(0, len(text.text))
			}
		}
		previous, start = start, end
	}
	for i := range words {
		name, value, _ := strings.Cut(words[i].text, "=")
		assigns := words[i].literal && !isScript(words, i) || value != "" && !words[i].quoted(len(name))
		if assigns && strings.HasSuffix(name, "PROMPT") && only(name, worded, "") && isSentence(value) {
			words[i].maskBody(len(name)+1, len(words[i].text))
		}
	}
}

// maskPrompts masks the sentences among an agent's arguments, and the single
// words that stand where a prompt does.
func maskPrompts(command []word) {
	asked := false
	for i := 1; i < len(command); i++ {
		w, previous := &command[i], command[i-1].text
		name, value, joined := strings.Cut(w.text, "=")
		isValue := isFlag(previous) && !takesPrompt(previous) && !strings.Contains(previous, "=")
		switch {
		case w.redirect == fromWord:
			w.maskBody(0, len(w.text))
		case w.redirect != 0:
		case isFlag(name), w.text == "--":
			if joined && (takesPrompt(name) || isSentence(value) && !namesTools(name)) {
				w.maskBody(len(name)+1, len(w.text))
			}
			asked = asked || takesPrompt(name)
		case !asked && takesPrompt(w.text):
			asked = true
		case isValue && (namesTools(previous) || isPath(w.text) && !strings.Contains(w.text, "\n")):
		case isSentence(w.text), asked && !isValue && !isPath(w.text) && !only(w.text, digit, ""):
			w.maskBody(0, len(w.text))
		}
	}
}

func isFlag(text string) bool {
	return strings.HasPrefix(text, "-") && text != "--" && !isSentence(text)
}

// namesTools reports whether an option says what an agent may use, which a reader needs.
func namesTools(option string) bool { return strings.Contains(strings.ToLower(option), "tool") }

// noticeKey is in the JSON that Codex 0.177 gives its notifier after each turn,
// with the prompts and the reply.
const noticeKey = "input-messages"

// isCutNotice reports whether a source that joins arguments has split that JSON.
func (w *word) isCutNotice() bool { return !strings.HasSuffix(w.text, "}") }

// noticeMessages returns the texts in such JSON, which a notifier may pass on.
func noticeMessages(text string) (hits []hit) {
	var notice struct {
		Prompts []string `json:"input-messages"`
		Reply   string   `json:"last-assistant-message"`
	}
	if !strings.HasPrefix(text, "{") || json.Unmarshal([]byte(text), &notice) != nil {
		return nil
	}
	for _, message := range append(notice.Prompts, notice.Reply) {
		hits = append(hits, hit{secret: message, body: true})
	}
	return hits
}
