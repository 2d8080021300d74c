package pi

import (
	"strings"

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

func settings(c *setup.Config, doc transcript.Value) {
	if prefix := doc.Get("shellCommandPrefix").Str(); prefix != "" {
		c.Preamble, c.Steers = prefix+"\n", true
	}
	c.AddServers(doc.Get("mcpServers"))
	for _, table := range []string{"providers", "mcpServers"} {
		for _, entry := range doc.Get(table).Members() {
			addLookups(c, entry)
			addLookups(c, entry.Get("headers"))
			addLookups(c, entry.Get("env"))
		}
	}
}

// addLookups adds the commands that give keys and headers, written as "!COMMAND".
func addLookups(c *setup.Config, object transcript.Value) {
	for _, value := range object.Members() {
		if command, ok := strings.CutPrefix(value.Str(), "!"); ok {
			c.AddHook(command)
		}
	}
}
