package risk

import (
	"cmp"
	"slices"
	"strings"
)

// A program is what has been seen so far of a script that is not for a shell.
type program struct {
	*scorer
	language string
	inMemory bool // its database is not kept

	names   map[string]string // the variables whose text is known
	removed string            // the latest path object that was unlinked
	path    string            // of the latest path object

	held                               data // all that it has read
	hosts                              []string
	posts, sockets, duplicates, prints bool
}

// inline judges a program in Python, JavaScript, Ruby, Perl or PHP by the
// functions that it calls and the strings that it gives them.
func (s *scorer) inline(code, language string, stdin data) data {
	if !s.spend(len(code)) {
		return data{}
	}
	p := &program{scorer: s, language: language, names: map[string]string{}, held: stdin}
	p.inMemory = strings.Contains(code, ":memory:")
	inContext(tokenize(code, "#", "//", "/*"), p.visit)
	for _, host := range p.hosts {
		switch {
		case p.duplicates:
			s.remoteShell(host)
		case !p.held.is(fromFile | fromEnviron):
			s.authenticate(data{text: host}, p.held)
		case p.posts || p.sockets || p.held.is(confidential):
			s.send(host, p.held)
		}
	}
	if p.prints && len(p.hosts) == 0 {
		return anything.with(p.held)
	}
	return p.held.derived()
}

var (
	environments = strings.Fields("environ env ENV getenv")
	printers     = strings.Fields("print puts pprint echo")
)

func (p *program) visit(before []token, t token, rest []token) {
	switch {
	case t.ticked && oneOf(p.language, "perl ruby php .pl .rb"):
		p.held = p.held.with(p.script(t.text, data{}))
	case t.quoted || !isWordByte(t.text[0]):
	case t.text == "for" && len(rest) > 2 && rest[1].text == "in" && rest[0].text == p.removed:
		// A comprehension names its items last.
		value, _ := p.expression(rest[2:])
		p.remove(value, false)
	case isAssigned(before, rest):
		delete(p.names, t.text)
		value, _ := p.expression(rest[1:])
		if value != "" && value != unknown && len(value) <= maxPath && len(p.names) < maxNotes {
			p.names[t.text] = value
		}
	case t.text == "Path" && before[3].text != "import":
		p.path, _ = p.expression(append([]token{t}, rest...))
	case slices.Contains(environments, t.text):
		p.held = p.held.with(p.fromEnvironment(before, t, rest))
	case slices.Contains(printers, t.text), t.text == "p" && p.language == "ruby":
		p.prints = true
	case before[3].text == "." && oneOf(t.text, "delete_all destroy_all"):
		p.find(destructive, riskMedium, "empties a table")
	case len(rest) > 0 && (rest[0].quoted || rest[0].text == "("):
		p.called(before, t.text, rest)
	}
}

// isAssigned reports whether the name between these tokens is given a value.
func isAssigned(before, rest []token) bool {
	if len(rest) < 2 || rest[0].quoted {
		return false
	}
	return rest[0].text == "=" && rest[1].text != "=" || rest[0].text == "in" && before[3].text == "for"
}

// fromEnvironment returns what a use of os.environ or process.env takes from it.
func (p *program) fromEnvironment(before []token, t token, rest []token) (value data) {
	given := before[1].text == "("
	if before[1].text == "in" && before[0].quoted || given && oneOf(before[0].text, "keys sorted list len") {
		return value // only names are looked at
	}
	switch {
	case len(rest) > 0 && rest[0].text == ")",
		len(rest) > 1 && oneOf(rest[1].text, "items values to_h inspect each"),
		t.text == "ENV" && (len(rest) == 0 || !oneOf(rest[0].text, "[ { .")):
		value.marks = fromEnviron
	default:
		for _, name := range rest[:min(len(rest), 4)] {
			if isSecretVariable(name.text) {
				value = p.variable(name.text)
				break
			}
		}
	}
	if !given || !oneOf(before[0].text, "print log") { // it is used, not printed as it is
		value.marks = value.derived().marks | value.marks&fromEnviron
	}
	return value
}

// arguments returns the text of each argument of a call. A list counts as its items.
func (p *program) arguments(tokens []token) (args []data) {
	if tokens[0].quoted { // Perl and Ruby need no brackets
		return []data{{text: tokens[0].text}}
	}
	for len(tokens) > 1 && !tokens[0].quoted && oneOf(tokens[0].text, "( , [ ]") {
		tokens = tokens[1:]
		if tokens[0].text == "(" && len(args) == 0 && len(tokens) > 2 && tokens[2].text == "," { // a tuple
			continue
		}
		var text string
		text, tokens = p.expression(tokens)
		if text != "" {
			args = append(args, data{text: text})
		}
	}
	return args
}

// expression returns the string or path that tokens begin with, and the tokens after it.
func (p *program) expression(tokens []token) (text string, rest []token) {
	depth, joint := 0, ""
	add := func(part string) {
		if text == "" || p.spend(len(text)+len(part)) {
			text, joint = text+joint+part, "/"
		}
	}
	for i, t := range tokens {
		var last, next token
		if i > 0 {
			last = tokens[i-1]
		}
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		word := !t.quoted && isWordByte(t.text[0])
		followsValue := i > 0 && (last.quoted || isWordByte(last.text[0]) || oneOf(last.text, ") ]"))
		switch {
		case t.quoted && i > 1 && oneOf(tokens[i-2].text, "require __import__"):
		case t.text == "HOME", word && oneOf(t.text, "home homedir") && last.text == ".":
			add(p.Home)
		case t.quoted:
			add(t.text)
		case depth == 0 && word && followsValue: // the next statement
			return text, tokens[i:]
		case word && last.text != "." && (!oneOf(next.text, ". ( =") && !next.quoted || p.names[t.text] != ""):
			add(cmp.Or(p.names[t.text], unknown))
		case word && next.text == "=" && depth == 0: // a named argument
			return "", tokens[i:]
		case t.text == "+":
			joint = ""
		case t.text == "(", t.text == "{", t.text == "[" && i > 0:
			depth++
		case depth > 0 && oneOf(t.text, ") ] }"):
			depth--
		case depth == 0 && oneOf(t.text, ", ; : ) [ ] }"):
			return text, tokens[i:]
		}
	}
	return text, nil
}
