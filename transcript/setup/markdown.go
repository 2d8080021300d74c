package setup

import (
	"path"
	"strings"
)

// MarkdownCommands returns the commands that an agent runs to fill in a skill or
// a slash command, if the file is Markdown: !`COMMAND`, and blocks fenced with ```!.
func (c *Config) MarkdownCommands() (commands []string) {
	if path.Ext(c.Name) != ".md" {
		return nil
	}
	text := c.Text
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
