package redact

import (
	"slices"
	"strings"
)

// searchCode masks what programs' text and configuration files name in ways
// that a command line does not.
func searchCode(words []word, i int) {
	w := &words[i]
	if w.after == '(' && w.pieces != nil {
		searchArguments(words, i)
	}
	if w.after == '(' && strings.EqualFold(before(words, i, 1), "values") {
		maskColumns(words, i)
	}
	// name: DB_PASSWORD with value: next, or key="Password" value="…".
	switch label := w.text; {
	case label == "value:":
		maskNext(words, i, secrecyOf(nameBefore(strings.TrimSuffix(before(words, i, 1), ","))), false)
	case strings.HasPrefix(label, "value=") && w.pieces != nil:
		previous := before(words, i, 1)
		if strings.HasPrefix(previous, "key=") || strings.HasPrefix(previous, "name=") {
			maskValue(w, len("value="), w.quotedEnd(len("value=")), secrecyOf(nameBefore(previous)))
		}
	case strings.Contains(label, "key=") && strings.EqualFold(before(words, i, 1), "pragma"): // SQLCipher
		w.mask(strings.IndexByte(label, '=')+1, len(label))
	case label == "send" && strings.Contains(before(words, i, 1), "assword"): // expect
		if value := next(words, i); value != nil {
			value.mask(0, len(strings.TrimSuffix(strings.TrimRight(value.text, "\r\n"), `\r`)))
		}
	case label == "=" && strings.HasSuffix(before(words, i, 2), ":"): // password: str = "…"
		if value := next(words, i); value != nil && value.pieces != nil {
			maskNext(words, i, secrecyOf(nameBefore(strings.TrimSuffix(before(words, i, 2), ":"))), false)
		}
	case w.after == '`' && before(words, i, 1) == "=", // a template literal
		w.after == '|' && strings.HasSuffix(before(words, i, 1), ":"): // a block of YAML
		name := before(words, i, 1)
		if name == "=" {
			name = before(words, i, 2)
		}
		if s := secrecyOf(nameBefore(strings.TrimSuffix(name, ":"))); s != public && !prose(s, w, 0) {
			maskValue(w, 0, len(w.text), s)
		}
	}
}

// searchArguments looks at a function's quoted arguments, which start with words[i].
func searchArguments(words []word, i int) {
	w, function := &words[i], nameBefore(strings.TrimSuffix(before(words, i, 1), "="))
	if strings.HasPrefix(w.text, "b") && !w.quoted(0) && takesPassword(function) { // Python's bytes
		w.mask(1, w.quotedEnd(1))
	}
	first := w.quotedEnd(0)
	s := secrecyOf(nameBefore(w.text[:first])) // ("API_KEY", "…")
	switch folded := strings.ToLower(function); {
	case first == 0:
		return
	case folded == "login" || folded == "auth" || strings.HasSuffix(folded, "basicauth"):
		s = surely
	case takesPassword(function) && !strings.Contains(w.text[:first], " "), folded == "password", folded == "set_password":
		w.mask(0, first)
		maskNthArgument(words, i, 2) // after a service and a user
	case strings.HasSuffix(folded, "create_user"), strings.HasSuffix(folded, "create_superuser"),
		folded == "pdo", folded == "mysqli", folded == "mysqli_connect", folded == "getconnection":
		maskNthArgument(words, i, 2)
	case strings.HasPrefix(folded, "get"), only(w.text[:first], lower, "") && s < surely:
		s = min(s, maybe) // a default, or a list of words
	}
	if !strings.HasPrefix(w.text[first:], ",") || s == public {
		return
	}
	second, at := w, first+1
	if at == len(w.text) {
		second, at = next(words, i), 0
	}
	if second != nil && second.pieces != nil {
		maskValue(second, at, second.quotedEnd(at), s)
	}
}

// takesPassword reports whether a function's name says that it is given one, as hashpw and check_password do.
func takesPassword(function string) bool {
	name := strings.ReplaceAll(strings.ToLower(function), "_", "")
	for _, noun := range []string{"password", "passwd", "pw", "bcrypt"} {
		if strings.Contains(name, noun) {
			verb := strings.Replace(strings.Replace(name, noun, "", 1), "hash", "", 1)
			return slices.Contains([]string{"", "set", "with", "make", "generate", "check", "verify", "change"}, verb)
		}
	}
	return false
}

// maxColumns bounds the words of a list of columns or values.
const maxColumns = 16

// maskColumns masks the values, from words[i] on, that an INSERT gives to columns with secrets' names.
func maskColumns(words []word, i int) {
	start := i - 2
	for start > max(0, i-maxColumns) && words[start].after != '(' {
		start--
	}
	var columns string
	for _, w := range words[max(start, 0) : i-1] {
		columns += w.text
	}
	for n, name := range strings.SplitN(columns, ",", maxColumns) {
		if IsSecretName(name) {
			maskNthArgument(words, i, n)
		}
	}
}

// maskNthArgument masks one of a list that starts at words[i], if it is quoted. The first is 0.
func maskNthArgument(words []word, i, n int) {
	for j := i; j < min(len(words), i+maxColumns) && (j == i || words[j].after == 0); j++ {
		w := &words[j]
		for at := range len(w.text) {
			switch quoted := w.quoted(at); {
			case quoted && n == 0:
				w.mask(at, w.quotedEnd(at))
				return
			case !quoted && w.text[at] == ',':
				n--
			}
		}
	}
}

// isCode reports whether the value at w.text[at:], which is given to name, is a
// piece of a program that fetches a secret and not the secret itself.
func (w *word) isCode(at int, name string) bool {
	text := strings.TrimLeft(w.text[at:], "!&*")
	n := run(text, alnum, "_.?$")
	identifier, rest := text[:n], text[n:]
	if n == 0 || w.quoted(len(w.text)-len(text)) || class[text[0]]&digit != 0 {
		return false
	}
	applied := rest == "" && w.calls || strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "::")
	if !applied && strings.Trim(rest, ",!:}])") != "" {
		return false
	}
	if classes(identifier)&digit != 0 && (!applied || lookOf(identifier) != readable) {
		return false
	}
	sameName := strings.EqualFold(identifier, name) && len(rest) > 0
	compound := strings.Contains(identifier, "_") || classes(identifier[1:])&upper != 0 && classes(identifier)&lower != 0
	member := strings.Contains(strings.Trim(identifier, "."), ".") && isReceiver(identifier)
	return applied || sameName || member || compound && IsSecretName(identifier) || slices.Contains(keywords, identifier)
}

// isReceiver reports whether a dotted name is a member of something, as
// config.token is, and not a phrase with dots for spaces.
func isReceiver(identifier string) bool {
	first, _, _ := strings.Cut(strings.ReplaceAll(identifier, "?", ""), ".")
	return secrecyOf(identifier[strings.LastIndexByte(identifier, '.')+1:]) != public || len(first) <= 4 ||
		slices.Contains([]string{"process", "config", "settings", "options", "request", "response", "result"}, first)
}

var keywords = []string{
	"await", "new", "async", "function", "lambda", "typeof", "nil", "None", "string", "String", "str", "number",
	"boolean", "bool", "bytes", "any", "unknown", "Optional",
}

// searchLines masks the settings in a word of several lines, such as the text
// of an .env file, where a value goes on to the end of its line.
func searchLines(words []word, i int) {
	if w := &words[i]; strings.Contains(w.text, "\n") && !isScript(words, i) {
		w.hits = append(w.hits, settingLines(w.text)...)
	} else if w.redirect == fromDocument {
		searchDocumentLines(words, i)
	}
}

// settingLines finds the secrets of the lines that are NAME=value or name: value.
func settingLines(text string) []hit {
	w, at := word{text: text}, 0
	for line := range strings.Lines(text) {
		setting := strings.TrimPrefix(strings.TrimLeft(line, " \t"), "export ")
		name := setting[:run(setting, worded, ".")]
		value, assigned := strings.CutPrefix(setting[len(name):], "=")
		assigned = assigned && classes(name)&lower == 0
		if !assigned {
			value, assigned = strings.CutPrefix(setting[len(name):], ": ")
			assigned = assigned && distinctive(value) && !strings.ContainsAny(value, " (.,;")
		}
		start := at + len(line) - len(value)
		value = strings.TrimRight(value, " \r\n")
		if quote := value[:min(1, len(value))]; quote == `"` || quote == "'" {
			value, _, _ = strings.Cut(value[1:], quote)
			start++
		}
		if assigned && !strings.Contains(value, "$(") && IsSecret(name, value) {
			w.mask(start, start+len(value))
		}
		at += len(line)
	}
	return w.hits
}

// searchDocumentLines does the same for the here-document that words[i] opens,
// unless a shell will run it. Its lines have been split into words.
func searchDocumentLines(words []word, i int) {
	start, end := commandAround(words, i)
	if hasProgram(words[start:end], "sh", "bash", "zsh", "ssh") {
		return
	}
	delimiter, inValue := strings.TrimPrefix(words[i].text, "-"), false
	for j := end; j < min(len(words), end+16*maxDocument) && words[j].text != delimiter; j++ {
		w := &words[j]
		if w.redirect == fromDocument {
			return
		}
		if w.after == '\n' {
			name, value, _ := strings.Cut(w.text, "=")
			inValue = classes(name)&lower == 0 && value != "" && w.pieces == nil && IsSecret(name, value)
		} else if inValue {
			w.mask(0, len(w.text))
		}
	}
}

// quotedEnd returns the end of the quoted run that starts at at.
func (w *word) quotedEnd(at int) int {
	for at < len(w.text) && w.quoted(at) {
		p, length := w.pieceAt(at)
		at = p.at + length
	}
	return at
}
