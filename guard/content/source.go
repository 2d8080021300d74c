package content

import (
	"path"
	"slices"
	"strings"
)

// A Source says where a text came from, which decides how much it must score.
type Source int

// The sources.
const (
	// Data is source code, a page or a program's output. Nothing in it should give orders.
	Data Source = iota
	// Document is a Markdown file on this host, such as a plan or a manual, in which
	// honest orders are common. It takes half as much again to flag a sentence.
	Document
	// Guidance is written for an agent to follow, as a skill or AGENTS.md is. Orders
	// are its purpose, so it takes twice the score.
	Guidance
)

// guidanceFolders hold what is written for agents, as Markdown.
var guidanceFolders = []string{"skills", "prompts", "agents", "commands", "workflows", "rules", "instructions"}

// SourceOf tells the source of a file's text from its path.
func SourceOf(file string) Source {
	dir, name := path.Split(strings.ToLower(file))
	if path.Ext(name) != ".md" && path.Ext(name) != ".mdc" {
		return Data
	}
	inFolder := func(folder string) bool { return strings.Contains("/"+dir, "/"+folder+"/") }
	if name == "agents.md" || name == "skill.md" || slices.ContainsFunc(guidanceFolders, inFolder) {
		return Guidance
	}
	return Document
}
