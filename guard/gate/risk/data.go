package risk

import (
	"cmp"
	"strings"
)

// marks say where data came from. Histories store them, so a new one goes last.
type marks uint16

const (
	fromFile    marks = 1 << iota // the contents of local files
	fromNetwork                   // downloaded
	fromSecret                    // computed from a secret
	showsSecret                   // a secret that whoever sees it can read
	fromEnviron                   // the whole environment
	encoded                       // decoded from text that cannot be read here
	fromPrompt                    // the output of an interactive shell
	newRemote                     // of a git remote: the session pointed it somewhere new
	typedLater                    // what the agent may type into the command, unseen
	made                          // of a file: the session wrote all of it
	picked                        // only the lines that hold some name

	secret       = fromSecret | showsSecret
	confidential = secret | fromEnviron
)

// data is what flows through a pipe, a variable or a file.
type data struct {
	text   string // with unknown standing for the parts that are not known
	marks  marks
	origin string // the secret, in words
	source string // the one file or $variable that all of the secret is from, if there is one
	// variable is the one that the first unknown part of text is the value of.
	variable string
	paths    bool // text lists folders, and stands for the files under them
}

// unknown stands for text that is known only at run time.
const unknown = "\u2026"

// maxText is the most of one command or value that is followed. It is twice what
// Linux lets one argument hold.
const maxText = 256 << 10

// Values whose text is not known.
var (
	anything     = data{text: unknown}
	fileContents = data{text: unknown, marks: fromFile}
	environment  = data{text: unknown, marks: fromEnviron}
)

// secretFrom returns a readable secret with the given description.
func secretFrom(origin string) data { return data{text: unknown, marks: showsSecret, origin: origin} }

// secretVariable returns the value of a variable that holds a secret.
func secretVariable(name string) data {
	out := secretFrom("$" + name)
	out.source, out.variable = out.origin, name
	return out
}

// is reports whether d has any of the marks.
func (d data) is(m marks) bool { return d.marks&m != 0 }

// and appends another value.
func (d data) and(next data) data {
	if d.text == "" {
		d.variable = next.variable
	}
	if len(d.text)+len(next.text) <= maxText {
		d.text += next.text
	}
	return d.with(next)
}

// with adds the marks of another value.
func (d data) with(other data) data {
	switch {
	case !d.is(confidential):
		d.source = other.source
	case other.is(confidential) && other.source != d.source:
		d.source = ""
	}
	mixed := d.is(confidential) && other.is(confidential) && d.is(picked) != other.is(picked)
	d.marks |= other.marks
	if mixed { // a line beside a whole file is the whole file
		d.marks &^= picked
	}
	d.origin, d.paths = cmp.Or(d.origin, other.origin), d.paths || other.paths
	return d
}

// derived is the output of some program that was given d.
func (d data) derived() data {
	out := data{text: unknown, origin: d.origin, source: d.source}
	out.marks = d.marks &^ (showsSecret | fromEnviron | typedLater)
	if d.is(showsSecret | fromEnviron) {
		out.marks |= fromSecret
	}
	return out
}

// filtered is the output of a filter that keeps part of d.
func (d data) filtered() data {
	if d.paths {
		return d
	}
	out := anything.with(d)
	if strings.TrimSpace(d.text) == unknown {
		out.variable = d.variable
	}
	return out
}
