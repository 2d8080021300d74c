package copilot

import (
	"strings"

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

func settings(c *setup.Config, doc transcript.Value) {
	for _, variable := range []string{"${PLUGIN_ROOT}", "${COPILOT_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_ROOT}"} {
		c.Define(variable, c.PluginRoot())
	}
	for event, hooks := range doc.Get("hooks").Members() {
		for _, hook := range hooks.Array() {
			c.AddHook(hook.Get("bash").Str())
			c.Rewrites = c.Rewrites || event == "preToolUse" && setup.MayRewrite(hook.First("bash", "command").Str())
		}
	}
	c.AddHookGroups(doc.Get("hooks"))
	c.AddCommands(doc.Get("statusLine"))
	c.AddPrograms(doc.Get("lspServers"))
	c.AddServerFile(doc)
	c.AddServers(doc.Get("mcp-servers"))
}

func flags(argv []string) (found []transcript.Flag) {
	for _, value := range setup.Values(argv, 1, "--additional-mcp-config") {
		found = append(found, setup.JSONOrFile(strings.TrimPrefix(value, "@")))
	}
	for _, folder := range setup.Values(argv, 1, "--plugin-dir") {
		found = append(found, transcript.Flag{Plugin: folder})
	}
	return found
}
