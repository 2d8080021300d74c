package redact

import "strings"

// No list could say where every program takes its password. So what a command is given is kept only if it
// is known to be harmless: a familiar word, a number, a path, a host, or the value of an option such as --name.

// A doubt is how much a place in a command is suspected.
type doubt uint8

const (
	trusted doubt = iota // the program is known to take a name there
	open                 // nothing is known of it: a lone unfamiliar word is masked, and a phrase of them
	spoken               // the command speaks of secrets: so are unfamiliar names, ids and long numbers
)

// A shorter word is too often an abbreviation, and a longer one is a text.
const shortestOperand, longestOperand = 6, 200

// searchOperands masks the doubtful words of a shell script's commands, and of what they read.
func searchOperands(words []word) {
	for start := 0; start < len(words); {
		end := commandEnd(words, start)
		command := words[start:end]
		r := reading{names: 1, doubt: open}
		if (len(command) > 1 || command[0].classes&assigns != 0) && !strings.HasPrefix(command[0].text, "#") {
			r.search(command)
		}
		start = end
		if r.delimiter != "" && !runsShell(command) {
			start = r.searchDocument(words, end)
		}
	}
}

// A reading goes through one command.
type reading struct {
	role  role
	doubt doubt
	// names is how many of the next operands name a program, or where it runs.
	names int
	// delimiter ends its here-document, if it has one.
	delimiter string
}

func (r *reading) search(command []word) {
	for i := 0; i < len(command); i++ {
		w := &command[i]
		if r.role == looks && w.redirect == 0 {
			continue
		}
		switch previous := before(command, i, 1); {
		case w.redirect == fromDocument:
			r.delimiter = strings.TrimPrefix(w.text, "-")
		case w.redirect == fromWord:
			w.doubt(0, max(r.doubt, open))
		case w.redirect != 0, w.text == "":
		case w.text == "--" && r.doubt == trusted:
			r.names, r.doubt = 0, open
		case w.text[0] == '-':
			r.option(w)
		case r.names > 0 && r.isSetting(w):
			w.doubt(0, open)
		case isSecretOption(previous) && r.names == 0:
			w.doubt(0, min(r.doubt+1, spoken))
		case r.names > 0, i == 1 && r.role == unknown && followsTool(w, previous):
			r.name(w)
		case i == 1 && r.doubt == open && isToolName(previous):
		case !namesThing(previous):
			r.operand(w)
		}
	}
}

// followsTool reports whether a word is a known program after the name of an agent's tool, as in "Bash rm".
func followsTool(w *word, first string) bool {
	return roleOf(w.program) != unknown && !isUnfamiliar(first)
}

// isToolName reports whether a word is named as agents' tools are. What one acts on comes next.
func isToolName(text string) bool {
	return classes(text)&joiner != 0 && only(text, worded, "") && !isUnfamiliar(text)
}

// isSetting tells NAME=value, or a container's ann:password, from the program that it comes before.
func (r *reading) isSetting(w *word) bool {
	if r.role == hosts {
		return strings.ContainsAny(w.text, "=:;")
	}
	return w.classes&assigns != 0 && r.role != interprets && r.role != shell && strings.Contains(w.text, "=")
}

// name reads a program's name.
func (r *reading) name(w *word) {
	if r.names > 1 || w.classes&digit != 0 && only(w.text, digit, "sm") {
		r.names = max(1, r.names-1)
		return
	}
	r.role, r.names, r.doubt = roleOf(w.program), 0, open
	switch {
	case r.role == wraps, r.role == shell, r.role == interprets:
		r.names = 1
	case w.program == "ssh":
		r.names = 2
	case r.role != unknown:
		r.doubt = trusted
	case speaksOfSecrets(w.program):
		r.doubt = spoken
	}
}

func (r *reading) operand(w *word) {
	switch {
	case r.doubt == trusted && (w.text == "run" || w.text == "exec"):
		r.names, r.doubt = 1, open
		if r.role == hosts {
			r.names++
		}
	case r.doubt == trusted && w.classes&assigns != 0 && strings.Contains(w.text, "="):
		w.doubt(0, open)
	default:
		w.doubt(0, r.doubt)
		isSubcommand := len(w.hits) == 0 && w.classes&ends == 0 && only(w.text, worded, ":.")
		if r.doubt != spoken && isSubcommand && speaksOfSecrets(w.text) {
			r.doubt = spoken
		}
	}
}

func (r *reading) option(w *word) {
	if r.doubt == trusted || len(w.text) <= len("-p") {
		return
	}
	name, _, assigned := strings.Cut(w.text, "=")
	switch {
	case namesThing(name):
	case assigned && only(name, worded, "."):
		w.doubt(len(name)+1, r.doubt)
	case len(w.text) > shortestChosen && isSecretOption(w.text[:2]) && isUnfamiliar(w.text):
		w.doubt(2, open)
	case speaksOfSecrets(name):
		r.doubt = spoken
	}
}

// searchDocument reads the here-document that follows words[start], and returns where it ends. Its short
// lines are taken for the answers to a program's questions.
func (r *reading) searchDocument(words []word, start int) int {
	const shortLine = 4
	for start < len(words) {
		end := commandEnd(words, start)
		line := words[start:end]
		if line[0].after == '\n' && line[0].text == r.delimiter {
			return end
		}
		for i := 0; r.role == unknown && len(line) <= shortLine && i < len(line); i++ {
			line[i].doubt(0, r.doubt)
		}
		start = end
	}
	return start
}

// isSecretOption reports whether a short option is one that many programs take a password with.
func isSecretOption(text string) bool {
	return len(text) == 2 && text[0] == '-' && among(text[1], "pPwWkKa")
}

var thingEnds = []string{
	"name", "names", "namespace", "user", "username", "owner", "account", "email", "host", "hostname", "server", "domain",
	"db", "database", "dbname", "table", "schema", "bucket", "topic", "queue", "project", "profile", "context", "cluster",
	"region", "zone", "org", "team", "group", "role", "app", "service", "image", "repo", "branch", "tag", "label", "title",
	"id", "type", "format", "file", "path", "dir", "url", "output", "filter", "query", "json", "model", "agent", "target",
	"author", "enable", "disable",
}

// namesThing reports whether an option says that its value is something other than a secret.
func namesThing(option string) bool {
	switch option {
	case "-h", "-o", "-f":
		return true
	}
	return len(option) > 2 && option[0] == '-' && endsApart(option, thingEnds)
}

// speaksOfSecrets reports whether a program, a subcommand or an option has a word in it such as "login".
func speaksOfSecrets(name string) bool {
	for name != "" {
		n := max(1, wordLength(name))
		if n > 2 && secretWords[strings.ToLower(name[:n])] || strings.Contains(name[:n], "passw") {
			return true
		}
		name = name[n:]
	}
	return false
}

var secretWords = setOf(`pass passphrase passcode pwd psk pin otp totp secret secrets token apikey key cred creds
	credential credentials keyring keychain keystore login logon signin auth authenticate authorize unlock unseal encrypt
	decrypt crypt bcrypt cipher hmac jwt license activate register user adduser useradd identified basic`)

// doubt masks what is not known to be harmless in the word, from an offset on.
func (w *word) doubt(from int, d doubt) {
	value := w.text[from:]
	fits := len(value) >= shortestOperand && len(value) <= longestOperand
	if d == trusted || !fits || len(w.hits) > 0 || placeholder(value) {
		return
	}
	if name := run(value, worded, "."); name < len(value)-1 && value[name] == '=' && value[name+1] != '=' {
		if !namesThing("--" + value[:name]) {
			w.doubtValue(from+name+1, d)
		}
		return
	}
	w.doubtValue(from, d)
}

// fieldEnds lie between the fields of a list or a logon.
const fieldEnds = ":,;=%\n"

func (w *word) doubtValue(from int, d doubt) {
	value := w.text[from:]
	switch {
	case value == "", value[0] == '$', isPath(value):
	case strings.Contains(value, "://"):
		if query := strings.IndexAny(value, "?;"); query > 0 {
			w.doubtData(from + query)
		}
	case among(value[0], "{[<"):
		w.doubtData(from)
	case only(strings.ReplaceAll(value, `\n`, ""), worded, fieldEnds+"./@+"):
		for at := from; at < len(w.text); {
			end := at + run(w.text[at:], worded, "./@+")
			w.doubtField(at, end, d)
			at = end + 1
			if strings.HasPrefix(w.text[end:], `\n`) {
				at++
			}
		}
	case (d == spoken || isPhrase(value)) && isUnfamiliar(value) && !Holds(value):
		w.suspect(from, len(w.text), d)
	default:
		w.doubtData(from)
	}
}

// doubtData judges the lone words that are values in a query, a header, JSON or the like.
func (w *word) doubtData(from int) {
	for at := from; at < len(w.text); at++ {
		if !among(w.text[at], "=:,>") || strings.HasSuffix(w.text[:at], "=") {
			continue
		}
		start := at + 1 + run(w.text[at+1:], 0, ` "'`)
		end := start + run(w.text[start:], alnum, "")
		if rest := strings.TrimLeft(w.text[end:], `"'`); rest == "" || among(rest[0], "&,;]}<") {
			w.doubtField(start, end, open)
		}
	}
}

// isPhrase tells what a person might choose from a heading, a pattern or a message with a variable in it.
func isPhrase(text string) bool {
	return class[text[0]]&alnum != 0 && classes(text)&lower != 0 && only(text, alnum, signs+" -+,;()?~")
}

// doubtField judges a word, a name, a path, a host, or user/password@host.
func (w *word) doubtField(start, end int, d doubt) {
	if at := strings.LastIndexByte(w.text[start:end], '@'); at > 0 {
		slash := strings.IndexByte(w.text[start:start+at], '/')
		if slash > 0 || start > 0 && w.text[start-1] == ':' {
			start, end = start+slash+1, start+at
		}
	}
	if start == 0 && end < len(w.text) && among(w.text[end], "=:") && strings.Trim(w.text[end:], "=") != "" {
		return // a name, a user or a host
	}
	field := w.text[start:end]
	if len(field) < shortestOperand || hasIDPrefix(field) {
		return
	}
	var secret bool
	switch {
	case only(field, digit, "abcdef-") && classes(field)&digit != 0:
		secret = d == spoken
	case d == spoken:
		secret = only(field, worded, "@+") && (isUnfamiliar(field) || lookOf(field) != readable)
	default:
		secret = len(field) <= shortestKey && only(field, alnum, "") && classes(field)&lower != 0 && isUnfamiliar(field)
	}
	if secret {
		w.suspect(start, end, d)
	}
}

func (w *word) suspect(start, end int, d doubt) {
	if value := w.text[start:end]; !strings.Contains(value, maskPrefix) && !encodesScript(value) {
		w.hits = append(w.hits, hit{start: start, end: end, secret: value, guessed: true, weak: d < spoken})
	}
}
