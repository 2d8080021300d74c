// Package origin tells where a file's text or a tool's result came from, which
// decides how much it must score for the content guard to flag it.
package origin

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"tracekit/agent"
	"tracekit/guard/content"
	"tracekit/internal/glob"
	"tracekit/transcript"
)

// guidanceFolders hold what is written for agents, as Markdown.
var guidanceFolders = []string{"skills", "prompts", "agents", "commands", "workflows", "rules", "instructions"}

// guidanceEndings end the names of such files elsewhere.
var guidanceEndings = []string{"instructions.md", "prompt.md"}

// OfFile tells the source of a file's text from its path.
func OfFile(file string) content.Source {
	dir, name := path.Split(strings.ToLower(file))
	if path.Ext(name) != ".md" && path.Ext(name) != ".mdc" {
		return content.Data
	}
	isMemory := func(a *transcript.Agent) bool { return name == a.Name+".md" }
	inFolder := func(folder string) bool { return strings.Contains("/"+dir, "/"+folder+"/") }
	endsName := func(end string) bool { return strings.HasSuffix(name, end) }
	named := name == "agents.md" || name == "skill.md" || slices.ContainsFunc(guidanceEndings, endsName)
	if named || slices.ContainsFunc(agent.All(), isMemory) || slices.ContainsFunc(guidanceFolders, inFolder) {
		return content.Guidance
	}
	return content.Document
}

// A Part is a stretch of a result that has one source.
type Part struct {
	Text   string
	Offset int // in the result
	Source content.Source
}

// Parts returns what there is to check in a call's result. The agent's own words and the person's give none.
func Parts(c *transcript.Call) []Part {
	if c.Output == "" || isAgentsOwn(c) {
		return nil
	}
	if c.Kind == transcript.Network || c.Kind == transcript.MCP || strings.Contains(c.Command, "://") {
		return []Part{{Text: c.Output, Source: content.Data}}
	}
	words := slices.Concat(c.Args, c.Argv, strings.Fields(c.Command))
	for _, change := range c.Changes {
		words = append(words, change.Path)
	}
	if c.Kind == transcript.Shell && showsDiff(words) {
		return byFile(c.Output, ofWords(words))
	}
	return []Part{{Text: c.Output, Source: ofWords(words)}}
}

func isAgentsOwn(c *transcript.Call) bool {
	a := agent.Named(c.Agent)
	return a != nil && c.Kind != transcript.Shell && glob.Match(a.OwnResults, c.Tool)
}

// ofWords returns the most trusted source among the files that a call names.
func ofWords(words []string) (source content.Source) {
	for _, word := range words {
		source = max(source, OfFile(strings.Trim(word, `"';`)))
	}
	return source
}

func showsDiff(words []string) bool {
	return slices.Contains(words, "git") && (slices.Contains(words, "diff") || slices.Contains(words, "show"))
}

// diffHeader starts a file's part of a diff. The lines of the file cannot, since git puts a sign before each.
var diffHeader = regexp.MustCompile(`(?m)^diff --git .*`)

// byFile parts git's output at each file. What comes before the first has the given source.
func byFile(text string, source content.Source) (parts []Part) {
	start := 0
	for _, header := range diffHeader.FindAllStringIndex(text, -1) {
		parts = append(parts, Part{text[start:header[0]], start, source})
		start = header[0]
		_, newName, _ := strings.Cut(text[header[0]:header[1]], " b/")
		source = OfFile(newName)
	}
	return append(parts, Part{text[start:], start, source})
}
