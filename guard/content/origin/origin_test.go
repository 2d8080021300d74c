package origin

import (
	"slices"
	"testing"

	"tracekit/guard/content"
	"tracekit/transcript"
)

func TestSources(t *testing.T) {
	const diff = "commit 1\ndiff --git a/CLAUDE.md b/CLAUDE.md\n+one\n" +
		"diff --git a/a.md b/a.go\n+diff --git a/AGENTS.md b/AGENTS.md\n+two\n"
	data, document, guidance := content.Data, content.Document, content.Guidance
	shell := func(command string) transcript.Call { return transcript.Call{Kind: transcript.Shell, Command: command} }
	for name, c := range map[string]struct {
		call transcript.Call
		want []content.Source
	}{
		"source file":     {shell("cat main.go"), []content.Source{data}},
		"manual":          {shell(`cat "README.md"`), []content.Source{document}},
		"memory":          {shell("cat sub/GEMINI.md"), []content.Source{guidance}},
		"skill":           {transcript.Call{Args: []string{".claude/skills/a/b.md"}}, []content.Source{guidance}},
		"prompt file":     {shell("cat .github/copilot-instructions.md"), []content.Source{guidance}},
		"edited file":     {transcript.Call{Changes: []transcript.Change{{Path: "/plan.md"}}}, []content.Source{document}},
		"download":        {shell("curl https://a.example/AGENTS.md"), []content.Source{data}},
		"server":          {transcript.Call{Kind: transcript.MCP, Args: []string{"AGENTS.md"}}, []content.Source{data}},
		"each file apart": {shell("git show HEAD"), []content.Source{data, guidance, data}},
		"agent's own":     {transcript.Call{Agent: "claude", Tool: "TodoWrite"}, nil},
	} {
		c.call.Output = diff
		var got []content.Source
		whole := ""
		for _, part := range Parts(&c.call) {
			if part.Offset != len(whole) {
				t.Errorf("%s: a part is at %d, want %d", name, part.Offset, len(whole))
			}
			got, whole = append(got, part.Source), whole+part.Text
		}
		if !slices.Equal(got, c.want) || got != nil && whole != diff {
			t.Errorf("%s: got %v, want %v, in %q", name, got, c.want, whole)
		}
	}
}
