package claude

import (
	"path"
	"slices"
	"strings"

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

func settings(c *setup.Config, doc transcript.Value) {
	c.Define("${CLAUDE_PLUGIN_ROOT}", c.PluginRoot())
	for key, v := range doc.Members() {
		switch key {
		case "hooks":
			c.AddHookGroups(v)
		case "statusLine", "subagentStatusLine", "fileSuggestion", "monitors":
			c.AddCommands(v)
		case "lspServers":
			c.AddPrograms(v)
		case "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper",
			"proxyAuthHelper":
			c.AddHook(v.Str())
		case "policyHelper":
			c.AddHook(v.Get("path").Str())
		case "policyHelpers":
			c.AddHook(v.Get("linux.path").Str())
		case "processWrapper":
			c.Env = append(c.Env, wrapperVariable+"="+v.Str())
		case "plugins": // a marketplace may define a plugin's language servers itself
			for _, plugin := range v.Array() {
				c.AddPrograms(plugin.Get("lspServers"))
				if !strings.Contains(c.Name, "/plugins/marketplaces/") && plugin.Get("source").Str() != "" {
					include(c, path.Join(c.PluginRoot(), plugin.Get("source").Str()), pluginFiles...) // it runs where it is
				}
			}
		case "extraKnownMarketplaces": // one that is a folder is not copied to ~/.claude
			for _, market := range v.Members() {
				include(c, market.Get("source.path").Str(), ".claude-plugin/marketplace.json")
			}
		case "autoMemoryDirectory":
			c.AddOutput(v)
		case "plansDirectory":
			c.AddOutput(v, "*.md")
		case "agents": // from the command line
			for _, subagent := range v.Members() {
				c.AddHookGroups(subagent.Get("hooks"))
				c.AddServers(subagent.Get("mcpServers"))
			}
		case "projects":
			for _, project := range v.Members() {
				c.AddServers(project.Get("mcpServers"))
			}
		}
	}
	c.AddServerFile(doc)
	switch path.Base(c.Name) {
	case "plugin.json": // each of these may name files in place of holding settings
		for _, key := range []string{"hooks", "mcpServers", "lspServers"} {
			for _, file := range doc.Get(key).Array() {
				if file.Str() != "" {
					include(c, c.PluginRoot(), file.Str())
				}
			}
		}
	case ".lsp.json":
		c.AddPrograms(doc)
	case "monitors.json":
		c.AddCommands(doc)
	}
	for _, command := range c.MarkdownCommands() {
		c.AddHook(strings.ReplaceAll(command, "${CLAUDE_SKILL_DIR}", path.Dir(c.Name)))
	}
}

// pluginFiles are the settings that a plugin has without naming them.
var pluginFiles = strings.Fields(".claude-plugin/plugin.json .mcp.json .lsp.json hooks/hooks.json")

func include(c *setup.Config, folder string, files ...string) {
	for _, file := range files {
		c.Includes = append(c.Includes, path.Join(folder, file))
	}
}

// maxValues is how many values an option that takes a list is taken to have.
const maxValues = 16

func flags(argv []string) (found []transcript.Flag) {
	files := slices.Concat(setup.Values(argv, 1, "--settings"), setup.Values(argv, maxValues, "--mcp-config"))
	for _, value := range files {
		found = append(found, setup.JSONOrFile(value))
	}
	for _, subagents := range setup.Values(argv, 1, "--agents") {
		found = append(found, setup.JSONOrFile(`{"agents":`+subagents+"}"))
	}
	for _, folder := range setup.Values(argv, maxValues, "--add-dir") {
		found = append(found, transcript.Flag{Plugin: path.Join(folder, ".claude")}) // for its skills
	}
	for _, folder := range setup.Values(argv, 1, "--plugin-dir") {
		found = append(found, transcript.Flag{Plugin: folder})
	}
	return found
}
