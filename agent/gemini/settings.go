package gemini

import (
	"path"
	"strings"

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

func settings(c *setup.Config, doc transcript.Value) {
	c.Define("${extensionPath}", c.PluginRoot())
	c.Define("${/}", "/")
	c.AddCommands(doc.Get("hooks"))
	c.AddHook(doc.Get("tools.discoveryCommand").Str())
	c.AddHook(doc.Get("tools.callCommand").Str())
	c.AddServers(doc.Get("mcpServers"))
	c.AddOutput(doc.Get("telemetry.outfile"))
	if source := doc.Get("source").Str(); doc.Get("type").Str() == "link" { // an extension that was not copied
		c.Includes = []string{path.Join(source, "gemini-extension.json"), path.Join(source, "hooks/hooks.json")}
	}
	for _, command := range promptCommands(doc.Get("prompt").Str()) {
		c.AddHook(strings.ReplaceAll(command, "{{args}}", "$ARGUMENTS"))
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
			depth--
			if depth == 0 {
				commands = append(commands, strings.TrimSpace(prompt[start:i]))
			}
		}
	}
	return commands
}
