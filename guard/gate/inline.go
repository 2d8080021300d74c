package gate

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
	p := &program{scorer: s, language: language, names: map[string]string{}, held: stdin, inMemory: strings.Contains(code, ":memory:")}
	inContext(tokenize(code, "#", "//", "/*"), p.visit)
	for _, host := range p.hosts {
		switch {
		case p.duplicates:
			s.remoteShell(host)
		case p.held.marks&(fromFile|fromEnviron) == 0:
			s.authenticate(host, p.held)
		case p.posts || p.sockets || p.held.marks&(secret|fromEnviron) != 0:
			s.send(host, p.held)
		}
	}
	if p.prints && len(p.hosts) == 0 {
		return data{text: unknown}.with(p.held)
	}
	return p.held.derived()
}

func (p *program) visit(before []token, t token, rest []token) {
	switch {
	case t.ticked && oneOf(p.language, "perl ruby php .pl .rb"):
		p.held = p.held.with(p.script(t.text, data{}))
	case t.quoted || !isWordByte(t.text[0]):
	case t.text == "for" && len(rest) > 2 && rest[1].text == "in" && rest[0].text == p.removed: // a comprehension names its items last
		value, _ := p.expression(rest[2:])
		p.remove(value, false)
	case len(rest) > 1 && !rest[0].quoted && (rest[0].text == "=" && rest[1].text != "=" || rest[0].text == "in" && before[3].text == "for"):
		delete(p.names, t.text)
		if value, _ := p.expression(rest[1:]); value != "" && value != unknown && len(value) <= maxPath && len(p.names) < maxNotes {
			p.names[t.text] = value
		}
	case t.text == "Path" && before[3].text != "import":
		p.path, _ = p.expression(append([]token{t}, rest...))
	case t.text == "environ" || t.text == "env" || t.text == "ENV" || t.text == "getenv":
		if before[1].text == "in" && before[0].quoted || oneOf(before[0].text, "keys sorted list len") && before[1].text == "(" {
			break // only names are looked at
		}
		value := p.environment(rest)
		if t.text == "ENV" && (len(rest) == 0 || !oneOf(rest[0].text, "[ { .")) {
			value.marks = fromEnviron
		}
		if !oneOf(before[0].text, "print log") || before[1].text != "(" { // it is used, not printed as it is
			value.marks = value.derived().marks | value.marks&fromEnviron
		}
		p.held = p.held.with(value)
	case t.text == "print", t.text == "puts", t.text == "pprint", t.text == "echo", t.text == "p" && p.language == "ruby":
		p.prints = true
	case before[3].text == "." && oneOf(t.text, "delete_all destroy_all"):
		p.find(Destructive, doubt, "empties a table")
	case len(rest) > 0 && (rest[0].quoted || rest[0].text == "("):
		p.called(before, t.text, rest)
	}
}

// called judges one call of a function.
func (p *program) called(before []token, name string, rest []token) {
	var receiver string
	if before[3].text == "." {
		receiver = before[2].text
	}
	// Most calls are of no interest, so their arguments are read on demand.
	args := func() []data {
		args := p.arguments(rest)
		// The methods of a path object act on that path.
		if oneOf(name, "read_text read_bytes write_text write_bytes") || name == "unlink" && len(args) == 0 {
			file := p.names[receiver]
			if receiver == ")" {
				file = p.path
			}
			return []data{{text: cmp.Or(file, unknown)}}
		}
		return args
	}
	first := func() string { return at(args(), 0).text }
	names := func(list string) bool {
		return slices.ContainsFunc(rest, func(t token) bool { return !t.quoted && oneOf(t.text, list) })
	}
	if (name == "exec" || name == "eval") && names("urlopen requests fetch") {
		p.runsCode(data{marks: fromNetwork})
	}
	switch name {
	case "rmtree", "rmSync", "rmdirSync", "rm", "rm_rf", "rm_r", "remove_tree", "removedirs":
		p.remove(first(), true)
	case "remove", "unlink", "unlinkSync":
		p.removed = receiver
		if name != "remove" || receiver == "" || oneOf(receiver, "os fs Deno )") {
			p.remove(first(), false)
		}
	case "chmod", "chmodSync":
		if i := slices.IndexFunc(rest, func(t token) bool { return strings.HasPrefix(t.text, "0o") }); i >= 0 {
			p.permit(call{name: "chmod", args: []data{{text: rest[i].text[2:]}, {text: first()}}})
		}
	case "copy", "copy2", "copyfile", "copytree", "copyFileSync", "move":
		if len(args()) > 1 {
			p.copy(args()[:1], args()[1].text, name == "move")
		}
	case "upload_file", "put_object", "sendmail", "send_message", "storbinary":
		p.hosts, p.posts = append(p.hosts, "a remote service"), true
		if name == "upload_file" {
			p.held = p.held.with(p.read(first()))
		}
	case "delete_bucket", "delete_table", "delete_db_instance", "terminate_instances":
		p.find(Destructive, doubt, "calls %s, which deletes stored data", name)
	case "execute", "executescript", "query":
		if !p.inMemory {
			p.sql(first(), "a script")
		}
	case "setuid":
		p.find(Privilege, risky, "changes its user")
	case "grantRolesToUser":
		p.find(Privilege, doubt, "grants database rights")
	case "dropDatabase", "drop_all", "drop_database", "flushall", "drop", "deleteMany", "delete_many":
		// With arguments, drop is a table's method and deleteMany has a filter.
		if len(rest) > 1 && rest[1].text == ")" || len(rest) > 2 && rest[1].text == "{" && rest[2].text == "}" {
			p.find(Destructive, doubt, "empties a database")
		}
	case "system", "popen", "Popen", "run", "call", "check_call", "check_output", "exec", "execSync", "spawn", "spawnSync", "shell_exec":
		if receiver == "/" { // a regular expression
			break
		}
		if !slices.ContainsFunc(after(args(), 1), func(d data) bool { return d.text != unknown }) {
			p.held = p.held.with(p.script(first(), data{}))
		} else {
			p.held = p.held.with(p.run(args(), data{}))
		}
	case "open", "read_text", "read_bytes", "createReadStream", "read", "readFile", "readFileSync", "file_get_contents":
		if strings.Contains(first(), "://") {
			p.hosts = append(p.hosts, hostOf(first()))
		} else if oneOf(at(args(), 1).text, "w a wb ab w+ a+") {
			p.write(first(), data{text: unknown}, true)
		} else if first() != "" && first() != unknown {
			p.held = p.held.with(p.read(first()))
		}
	case "writeFile", "writeFileSync", "appendFile", "appendFileSync", "write_text", "write_bytes", "file_put_contents":
		p.write(first(), data{text: unknown}, true)
	case "post", "put", "get", "urlopen", "Request", "request", "fetch", "connect", "create_connection":
		if strings.Contains(first(), "://") || strings.Contains(name, "connect") && p.sockets && first() != "" && first() != unknown {
			p.hosts = append(p.hosts, hostOf(first()))
		}
		p.posts = p.posts || name == "post" || name == "put" || names("data body")
	case "socket", "Socket":
		p.sockets = true
	case "dup2":
		p.duplicates = true
	case "delete":
		if before[0].text == "all" {
			p.find(Destructive, doubt, "empties a table")
		}
	case "dotenv_values":
		p.held = p.held.with(p.read(".env"))
	case "log":
		p.prints = true
	}
}

// environment returns what the tokens after os.environ or process.env take from it.
func (s *scorer) environment(rest []token) data {
	if len(rest) > 0 && rest[0].text == ")" || len(rest) > 1 && oneOf(rest[1].text, "items values to_h inspect each") {
		return data{marks: fromEnviron}
	}
	for _, t := range rest[:min(len(rest), 4)] {
		if isSecretName(t.text) {
			return s.variable(t.text)
		}
	}
	return data{}
}

// arguments returns the text of each argument of a call. A list counts as its items.
func (p *program) arguments(tokens []token) (args []data) {
	if tokens[0].quoted { // Perl and Ruby need no brackets
		return []data{{text: tokens[0].text}}
	}
	for len(tokens) > 1 && !tokens[0].quoted && oneOf(tokens[0].text, "( , [ ]") {
		var text string
		if tokens = tokens[1:]; tokens[0].text == "(" && len(args) == 0 && len(tokens) > 2 && tokens[2].text == "," { // a tuple
			continue
		}
		if text, tokens = p.expression(tokens); text != "" {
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
		switch {
		case t.quoted && i > 1 && oneOf(tokens[i-2].text, "require __import__"):
		case t.text == "HOME", word && oneOf(t.text, "home homedir") && last.text == ".":
			add(p.home)
		case t.quoted:
			add(t.text)
		case depth == 0 && word && i > 0 && (last.quoted || isWordByte(last.text[0]) || oneOf(last.text, ") ]")): // the next statement
			return text, tokens[i:]
		case word && last.text != "." && !oneOf(next.text, ". ( =") && !next.quoted, word && p.names[t.text] != "" && last.text != ".":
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
