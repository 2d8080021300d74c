// Package wordlist reads tables of words that are embedded in the program.
//
// A section starts with a heading at the margin, and its lines are indented.
// Blank lines and those that start with # are ignored:
//
//	# What a build leaves behind.
//	leftovers
//		*.o *.pyc
//
// The hook reads these tables on every tool call, where parsing YAML would take
// as long as the rest of its work.
package wordlist

import "strings"

// A Section is a heading and the lines under it.
type Section struct {
	Heading string
	Lines   []string
}

// Sections returns the sections of a table, in order.
func Sections(table string) []Section {
	var sections []Section
	for line := range strings.Lines(table) {
		switch text := strings.TrimSpace(line); {
		case text == "" || text[0] == '#':
		case line[0] != '\t':
			sections = append(sections, Section{Heading: text})
		default:
			last := &sections[len(sections)-1]
			last.Lines = append(last.Lines, text)
		}
	}
	return sections
}

// Lists returns the words of each section by its heading, with spaces between them.
func Lists(table string) map[string]string {
	lists := map[string]string{}
	for _, section := range Sections(table) {
		lists[section.Heading] = strings.Join(section.Lines, " ")
	}
	return lists
}
