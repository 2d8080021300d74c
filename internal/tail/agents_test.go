package tail

import (
	"fmt"
	"slices"
	"testing"
)

func TestSettingsFileOfTwoAgentsConfiguresBoth(t *testing.T) {
	r := newRig(t)
	r.add("p/.mcp.json", `{"mcpServers":{"a":{"command":"srv"}}}`)
	start := `{"type":"session.start","parentId":null,"data":{"sessionId":"s","context":{"cwd":%q}}}` + "\n"
	r.add(".copilot/session-state/s/events.jsonl", fmt.Sprintf(start, r.path("p")))
	r.read("", "configured .mcp.json []", "opened events.jsonl")
	if e := r.entries[0]; e.Agent != "claude" || !slices.Equal(e.Sharers, []string{"copilot"}) {
		t.Errorf("it configures %s and %q", e.Agent, e.Sharers)
	}
}
