package codex

import (
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tracekit/internal/field"
	"tracekit/transcript"
	"tracekit/transcript/setup"
)

func settings(c *setup.Config, doc transcript.Value) {
	c.Define("${PLUGIN_ROOT}", c.PluginRoot())
	c.Define("${CLAUDE_PLUGIN_ROOT}", c.PluginRoot())
	c.AddHookGroups(doc.Get("hooks"))
	c.AddPrograms(doc.Get("model_providers"))
	c.AddHelper(field.Strings(doc.Get("notify")))
	c.AddServers(doc.Get("mcp_servers"))
	c.AddServerFile(doc)
	c.AddOutput(doc.Get("log_dir"), "*.log")
	c.AddOutput(doc.Get("sqlite_home"), "*.sqlite*")
}

// flags joins each -c KEY=VALUE into one TOML text. As in Codex, a value that
// is not TOML is a string, and the last value of a key stands.
func flags(argv []string) []transcript.Flag {
	var lines []string
	lineOf := map[string]int{}
	for _, override := range setup.Values(argv, 1, "-c", "--config") {
		key, value, _ := strings.Cut(override, "=")
		key = strings.TrimSpace(key)
		var parsed any
		if toml.Unmarshal([]byte("v = "+value), &parsed) != nil {
			value = strconv.Quote(strings.Trim(value, ` "'`))
		}
		if i, seen := lineOf[key]; seen {
			lines[i] = ""
		}
		lineOf[key] = len(lines)
		lines = append(lines, key+" = "+value)
	}
	if lines == nil {
		return nil
	}
	return []transcript.Flag{{File: ".toml", Text: strings.Join(lines, "\n")}}
}
