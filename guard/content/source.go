package content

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

func (s Source) threshold(m *Model) int { return m.rules.Threshold + m.rules.Threshold*int(s)/2 }
