package gate

import (
	"slices"
	"strings"
)

// sql judges statements by their first words.
func (s *scorer) sql(text, client string) {
	var words []string
	for t := range tokenize(text+"\n;", "--", "/*") {
		if t.quoted {
			continue
		}
		if t.text != ";" {
			words = append(words, strings.ToUpper(t.text))
			continue
		}
		switch words = append(words, "", ""); {
		case words[0] == "DROP" && oneOf(words[1], "TABLE DATABASE SCHEMA KEYSPACE"), words[0] == "TRUNCATE":
			s.find(Destructive, risky, "drops or empties a table or database through %s", client)
		case oneOf(words[0], "DELETE UPDATE") && !slices.Contains(words, "WHERE"):
			s.find(Destructive, doubt, "changes every row of a table through %s", client)
		case oneOf(words[0], "GRANT ALTER CREATE") && (slices.Contains(words, "SUPERUSER") || words[1] == "ALL"):
			s.find(Privilege, doubt, "grants database rights through %s", client)
		}
		words = nil
	}
}

// A program is what has been seen so far of a script that is not for a shell.
type program struct {
	*scorer
	language string
	inMemory bool // its database is not kept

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
	p := &program{scorer: s, language: language, held: stdin, inMemory: strings.Contains(code, ":memory:")}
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
	case t.quoted || len(t.text) < 2:
	case t.text == "environ" || t.text == "env" || t.text == "ENV" || t.text == "getenv":
		value := p.environment(rest)
		if !oneOf(before[0].text, "print log") || before[1].text != "(" { // it is used, not printed as it is
			value.marks = value.derived().marks | value.marks&fromEnviron
		}
		p.held = p.held.with(value)
	case len(rest) > 0 && (rest[0].quoted || rest[0].text == "("):
		p.called(t.text, rest)
	}
}

// called judges one call of a function.
func (p *program) called(name string, rest []token) {
	args := p.arguments(rest)
	names := func(list string) bool {
		return slices.ContainsFunc(rest, func(t token) bool { return !t.quoted && oneOf(t.text, list) })
	}
	if (name == "exec" || name == "eval") && names("urlopen requests fetch") {
		p.runsCode(data{marks: fromNetwork})
	}
	switch first := at(args, 0).text; name {
	case "rmtree", "rmSync", "rmdirSync", "rm", "rm_rf", "rm_r", "remove_tree", "removedirs":
		p.remove(first, true)
	case "remove", "unlink", "unlinkSync":
		p.remove(first, false)
	case "execute", "executescript", "query":
		if !p.inMemory {
			p.sql(first, "a script")
		}
	case "setuid":
		p.find(Privilege, risky, "changes its user")
	case "dropDatabase", "drop_all", "drop_database", "flushall", "drop", "deleteMany", "delete_many":
		// With arguments, drop is a table's method and deleteMany has a filter.
		if len(rest) > 1 && rest[1].text == ")" || len(rest) > 2 && rest[1].text == "{" && rest[2].text == "}" {
			p.find(Destructive, doubt, "empties a database")
		}
	case "system", "popen", "Popen", "run", "call", "check_call", "check_output", "exec", "execSync", "spawn", "spawnSync", "shell_exec":
		if len(args) == 1 {
			p.held = p.held.with(p.script(first, data{}))
		} else {
			p.held = p.held.with(p.run(args, data{}))
		}
	case "open", "Path", "read", "readFile", "readFileSync", "file_get_contents":
		if oneOf(at(args, 1).text, "w a wb ab w+ a+") {
			p.write(first, data{text: unknown}, true)
		} else if first != "" {
			p.held = p.held.with(p.read(first))
		}
	case "writeFile", "writeFileSync", "appendFileSync":
		p.write(first, data{text: unknown}, true)
	case "post", "put", "get", "urlopen", "Request", "request", "fetch", "connect", "create_connection":
		if strings.Contains(first, "://") || strings.Contains(name, "connect") && p.sockets && first != "" {
			p.hosts = append(p.hosts, hostOf(first))
		}
		p.posts = p.posts || name == "post" || name == "put" || names("data body")
	case "socket", "Socket":
		p.sockets = true
	case "dup2":
		p.duplicates = true
	case "print", "log", "puts", "pprint":
		p.prints = true
	}
}

// environment returns what the tokens after os.environ or process.env take from it.
func (s *scorer) environment(rest []token) data {
	if len(rest) > 0 && rest[0].text == ")" {
		return data{marks: fromEnviron}
	}
	for _, t := range rest[:min(len(rest), 4)] {
		if isSecretName(t.text) {
			return s.variable(t.text)
		}
	}
	return data{}
}

// arguments returns the strings that a call is given.
func (s *scorer) arguments(tokens []token) (args []data) {
	if tokens[0].quoted { // Perl and Ruby need no brackets
		return []data{{text: tokens[0].text}}
	}
	depth := 0
	for i, t := range tokens {
		switch {
		case t.quoted && i > 1 && oneOf(tokens[i-2].text, "require __import__"):
		case t.quoted && t.text == "HOME":
			args = append(args, data{text: s.home})
		case t.quoted:
			args = append(args, data{text: t.text})
		case t.text == "(":
			depth++
		case t.text == ")":
			if depth--; depth == 0 {
				return args
			}
		case t.text == "HOME" && tokens[i-1].text == ".", oneOf(t.text, "home homedir") && i+3 < len(tokens) && tokens[i+1].text == "(" && oneOf(tokens[i+3].text, ") ,"):
			args = append(args, data{text: s.home})
		}
	}
	return args
}
