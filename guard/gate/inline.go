package gate

import (
	"slices"
	"strings"
)

// A token is a name, a string or one other byte of a program in any of the
// usual scripting languages, or of SQL.
type token struct {
	text   string
	quoted bool
	ticked bool // in backquotes
}

// tokenize drops white space and the comments that start with one of the marks.
func tokenize(code string, comments ...string) []token {
	var tokens []token
	for code != "" {
		n := 1
		switch c := code[0]; {
		case c <= ' ':
		case slices.ContainsFunc(comments, func(mark string) bool { return strings.HasPrefix(code, mark) }):
			end := "\n"
			if strings.HasPrefix(code, "/*") {
				end = "*/"
			}
			_, code, _ = strings.Cut(code, end)
			continue
		case c == '"' || c == '\'' || c == '`':
			var text string
			text, code = cutString(code)
			tokens = append(tokens, token{text, true, c == '`'})
			continue
		default:
			for isWordByte(c) && n < len(code) && isWordByte(code[n]) {
				n++
			}
			tokens = append(tokens, token{text: code[:n]})
		}
		code = code[n:]
	}
	return tokens
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// cutString splits code after the string that opens it.
func cutString(code string) (text, rest string) {
	quote := code[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code, triple) {
		quote = triple
	}
	code = code[len(quote):]
	for i := 0; i < len(code); i++ {
		if code[i] == '\\' {
			i++
		} else if strings.HasPrefix(code[i:], quote) {
			return code[:i], code[i+len(quote):]
		}
	}
	return code, ""
}

// sql judges statements by their first words.
func (s *scorer) sql(text, client string) {
	var words []string
	for _, t := range append(tokenize(text, "--", "/*"), token{text: ";"}) {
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

// maxArguments is how many tokens of a call's arguments are looked at.
const maxArguments = 64

// inline judges a program in Python, JavaScript, Ruby, Perl or PHP by the
// functions that it calls and the strings that it gives them.
func (s *scorer) inline(code, language string, stdin data) data {
	if !s.spend(len(code)) {
		return data{}
	}
	tokens := tokenize(code, "#", "//", "/*")
	held, inMemory := stdin, strings.Contains(code, ":memory:")
	var hosts []string
	var posts, sockets, duplicates, prints bool
	for i, t := range tokens {
		if t.ticked && oneOf(language, "perl ruby php .pl .rb") {
			held = held.with(s.script(t.text, data{}))
		}
		if t.quoted {
			continue
		}
		rest := tokens[i+1 : min(len(tokens), i+maxArguments)]
		if oneOf(t.text, "environ env ENV getenv") && i > 0 {
			value := s.environment(rest)
			if i < 4 || !oneOf(tokens[i-4].text, "print log") || tokens[i-3].text != "(" { // it is used, not printed as it is
				value.marks = value.derived().marks | value.marks&fromEnviron
			}
			held = held.with(value)
		}
		if len(rest) == 0 || !rest[0].quoted && rest[0].text != "(" {
			continue
		}
		args := s.arguments(rest)
		if oneOf(t.text, "exec eval") && slices.ContainsFunc(rest, func(t token) bool { return !t.quoted && oneOf(t.text, "urlopen requests fetch") }) {
			s.runsCode(data{marks: fromNetwork})
		}
		switch first := at(args, 0).text; t.text {
		case "rmtree", "rmSync", "rmdirSync", "rm", "rm_rf", "rm_r", "remove_tree", "removedirs":
			s.remove(first, true)
		case "remove", "unlink", "unlinkSync":
			s.remove(first, false)
		case "execute", "executescript", "query":
			if !inMemory {
				s.sql(first, "a script")
			}
		case "setuid":
			s.find(Privilege, risky, "changes its user")
		case "dropDatabase", "drop_all", "drop_database", "flushall", "drop", "deleteMany", "delete_many":
			// With arguments, drop is a table's method and deleteMany has a filter.
			if len(rest) > 2 && (rest[1].text == ")" || rest[1].text == "{" && rest[2].text == "}") || len(rest) == 2 {
				s.find(Destructive, doubt, "empties a database")
			}
		case "system", "popen", "Popen", "run", "call", "check_call", "check_output", "exec", "execSync", "spawn", "spawnSync", "shell_exec":
			if len(args) == 1 {
				held = held.with(s.script(first, data{}))
			} else {
				held = held.with(s.run(args, data{}))
			}
		case "open", "Path", "read", "readFile", "readFileSync", "file_get_contents":
			if mode := at(args, 1).text; oneOf(mode, "w a wb ab w+ a+") {
				s.write(first, data{text: unknown}, true)
			} else if first != "" {
				held = held.with(s.read(first))
			}
		case "writeFile", "writeFileSync", "appendFileSync":
			s.write(first, data{text: unknown}, true)
		case "post", "put", "get", "urlopen", "Request", "request", "fetch", "connect", "create_connection":
			if strings.Contains(first, "://") || strings.Contains(t.text, "connect") && sockets && first != "" {
				hosts = append(hosts, hostOf(first))
			}
			posts = posts || oneOf(t.text, "post put") || slices.ContainsFunc(rest, func(t token) bool { return !t.quoted && oneOf(t.text, "data body") })
		case "socket", "Socket":
			sockets = true
		case "dup2":
			duplicates = true
		case "print", "log", "puts", "pprint":
			prints = true
		}
	}
	for _, host := range hosts {
		switch {
		case duplicates:
			s.remoteShell(host)
		case held.marks&(fromFile|fromEnviron) == 0:
			s.authenticate(host, held)
		case posts || sockets || held.marks&(secret|fromEnviron) != 0:
			s.send(host, held)
		}
	}
	if prints && len(hosts) == 0 {
		return data{text: unknown}.with(held)
	}
	return held.derived()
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
