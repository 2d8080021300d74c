package setup

import "strings"

// markdownCommands returns the commands that Claude Code and opencode run to fill
// in a skill or a slash command: !`COMMAND`, and blocks fenced with ```!.
func markdownCommands(text string) (commands []string) {
	for _, block := range strings.Split(text, "```!")[1:] {
		if command, _, ok := strings.Cut(block, "```"); ok {
			commands = append(commands, strings.TrimSpace(command))
		}
	}
	for {
		before, rest, ok := strings.Cut(text, "!`")
		if !ok {
			return commands
		}
		text = rest
		if before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\n") {
			continue
		}
		if command, after, ok := strings.Cut(rest, "`"); ok {
			commands, text = append(commands, strings.TrimSpace(command)), after
		}
	}
}

// promptCommands returns the commands that Gemini CLI runs to fill in a custom
// command: !{COMMAND}, in which braces are balanced.
func promptCommands(prompt string) (commands []string) {
	start, depth := 0, 0
	for i, c := range prompt {
		switch {
		case c == '{' && depth > 0:
			depth++
		case c == '{' && i > 0 && prompt[i-1] == '!':
			start, depth = i+1, 1
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				commands = append(commands, strings.TrimSpace(prompt[start:i]))
			}
		}
	}
	return commands
}
