package redact

import "strings"

// A secrecy is how surely a name is that of a secret.
type secrecy int

const (
	public   secrecy = iota
	maybe            // also names other things: secret if its value is generated
	probably         // a variable with a secret's word in it: secret unless its value is short or a number
	likely           // secret unless its value is a path, or the text is prose
	surely
)

// IsSecretName reports whether a variable, an option or a key is named like a
// secret, whatever its value: API_TOKEN is, and TOKEN_FILE is not.
func IsSecretName(name string) bool { return secrecyOf(name) >= probably }

// IsSecret reports whether a value under a name is a secret. A path, a switch
// or a reference to another variable is not.
func IsSecret(name, value string) bool { return secrecyOf(name).admits(value) && !placeholder(value) }

// secrecyOf judges a name, so that API_TOKEN is secret and TOKEN_FILE is not.
func secrecyOf(name string) secrecy {
	name = strings.TrimRight(name, "0123456789_")
	s := secrecyOfEnd(name)
	if s > maybe || run(name, upper|digit, "_") < len(name) {
		return s
	}
	if s == maybe {
		return probably
	}
	if strings.HasSuffix(name, "WEBHOOK_URL") {
		return probably
	}
	last := strings.LastIndexByte(name, '_')
	switch name[last+1:] {
	case "FILE", "PATH", "DIR", "URL", "URI", "ENDPOINT", "HOST", "ID", "NAME", "ARN", "TYPE", "MODE", "HEADER", "COMMAND", "CMD", "USER", "USERNAME", "STORE", "BACKEND":
		return public
	}
	for part := range strings.SplitSeq(name[:max(last, 0)], "_") { // DB_PASSWORD_PROD
		if part == "PASSWORD" || part == "SECRET" || part == "TOKEN" || part == "KEY" && strings.Contains(name, "API_KEY") {
			return probably
		}
	}
	return public
}

func secrecyOfEnd(name string) secrecy {
	if len(name) < 2 || len(name) == 2 && name[0] == '-' || !strings.ContainsRune("dstehnlygwrca", rune(name[len(name)-1]|0x20)) {
		return public
	}
	folded := strings.ToLower(name)
	// ending reports whether the name ends with one of the words, and whether
	// that word stands apart from what comes before it.
	ending := func(words ...string) (found, apart bool) {
		for _, w := range words {
			if at := len(name) - len(w); strings.HasSuffix(folded, w) {
				return true, at == 0 || class[name[at-1]]&(lower|upper) == 0 || class[name[at-1]]&lower != 0 && class[name[at]]&upper != 0
			}
		}
		return false, false
	}
	if strings.HasPrefix(folded, "--no-") || strings.HasPrefix(folded, "--ask-") || name == "PWD" || name == "NOPASSWD" {
		return public
	}
	if found, _ := ending("password", "passwd", "passphrase", "passcode", "passwort", "sshpass", "storepass", "keypass", "requirepass", "authorization"); found {
		return surely
	}
	if found, apart := ending("pass", "pwd", "pw"); found && apart {
		return likely
	}
	if found, _ := ending("secret", "token", "apikey", "credential", "credentials", "cookie", "bearer", "key_base", "key-data"); found {
		return likely
	}
	if name == "MNEMONIC" || name == "PIN" {
		return likely
	}
	if found, _ := ending("key"); found {
		folded = strings.TrimRight(strings.TrimSuffix(folded, "key"), "_-.")
		if found, _ := ending("api", "secret", "private", "access", "account", "auth", "app", "master", "signing", "encryption", "license", "subscription"); found {
			return likely
		}
		if found, _ := ending("public", "pub", "publishable", "cache", "host", "idempotency", "primary", "partition", "sort"); !found {
			return maybe
		}
	}
	if found, apart := ending("auth", "pat", "sig", "signature", "creds", "jwt", "salt", "tokens", "secrets", "api-keys", "api_keys", "login"); found && apart {
		return maybe
	}
	return public
}

// admits reports whether a value under such a name is a secret.
func (s secrecy) admits(value string) bool {
	path := strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../") || strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "$HOME/") ||
		strings.HasPrefix(value, "/") && (classes(value)&upper == 0 || strings.Contains(value, "."))
	switch s {
	case maybe:
		return !path && len(value) >= 16 && random(value) && (classes(value)&digit != 0 || len(value) >= 24) && run(value, worded, "+/=%:") == len(value) &&
			(!strings.Contains(value, "/") || classes(value)&alnum == alnum)
	case probably:
		return !path && len(value) >= 6 && value[0] != '$' && classes(value)&(lower|upper) != 0
	case likely:
		return !path
	}
	return s == surely
}

// nameBefore returns the name that ends text, as in env["NAME"] too.
func nameBefore(text string) string {
	text = strings.TrimRight(text, `]"'+?`)
	at := len(text)
	for at > 0 && class[text[at-1]]&worded != 0 {
		at--
	}
	return text[at:]
}

// These bound the work on one word. After maxNames, the rest of it is masked.
const (
	maxNames   = 64
	maxSetting = 256 // bytes before the value
)

// searchNames masks values that words[i] names: NAME=value, Name: value,
// "name": "value", --name value and the like.
func searchNames(words []word, i int) {
	w := &words[i]
	if !strings.Contains(w.text, "=") {
		searchNextWord(words, i)
	}
	names := 0
	for at := range len(w.text) {
		if class[w.text[at]]&assigns == 0 {
			continue
		}
		name := nameBefore(w.text[:at])
		s := secrecyOf(name)
		if s != public && !w.quoted(at) {
			if names++; names > maxNames {
				w.mask(at+1, len(w.text))
				return
			}
		}
		switch rest := w.text[at+1:]; {
		case s == public, strings.HasSuffix(w.text[:at-len(name)], "/") && w.text[at] == ':' && (s < surely || at > len(name)+1): // a host or an image
		case strings.HasPrefix(rest, w.text[at:at+1]): // a comparison, or a scope
		case w.quoted(at):
			// The word is searched again without its quotes. Only where it is
			// one setting does a value go on past a space.
			if at < maxSetting && run(w.text[:at], worded, ".=") == at && !isScript(words, i) && (w.text[at] == '=' || s == surely || strings.Contains(name, "-") || name == "Cookie") {
				maskValue(w, at+1, len(w.text), s)
			}
		case rest != "":
			if w.text[at] == '=' || !prose(s, w, at+1) {
				maskValue(w, at+1, w.valueEnd(at), s)
			}
		case w.text[at] == ':' && name != "PASS": // as a test runner prints
			maskNext(words, i, s, true)
		}
	}
}

// named reports whether a secret's name and an unquoted separator end at at.
func (w *word) named(at int) bool {
	return at > 0 && class[w.text[at-1]]&assigns != 0 && !w.quoted(at-1) && secrecyOf(nameBefore(w.text[:at-1])) != public
}

// valueEnd returns the end of the value after the separator at at. That is the
// end of the word, except in JSON and code, where a quote ends a value.
func (w *word) valueEnd(at int) int {
	json := at > 0 && w.quoted(at-1)
	for end := at + 2; end < len(w.text) && w.pieces != nil; end++ {
		if (w.text[end] == ',' || w.text[end] == '}') && !w.quoted(end) && (json || w.quoted(end-1)) {
			return end
		}
	}
	return len(w.text)
}

// prose reports whether the text after "name:" is more likely an ordinary word,
// a port or a tag than a secret.
func prose(s secrecy, w *word, at int) bool {
	value := strings.TrimRight(w.text[at:], ",.")
	if value == "" || value[0] == '{' || value[0] == '[' {
		return true
	}
	return s < surely && !w.quoted(at) && (len(value) < 8 || run(value[1:], lower, "") == len(value)-1)
}

func scheme(text string) bool {
	switch strings.ToLower(text) {
	case "bearer", "basic", "token", "digest", "negotiate", "apikey", "bot":
		return true
	}
	return false
}

// maskValue masks w.text[start:end], less any scheme, if s admits it.
func maskValue(w *word, start, end int, s secrecy) {
	start += run(w.text[start:end], 0, " ")
	if first, _, spaced := strings.Cut(w.text[start:end], " "); spaced && scheme(first) {
		start += len(first) + 1
	}
	if value := w.text[start:end]; s.admits(value) && !scheme(value) {
		w.mask(start, end)
	}
}

// next returns the word after words[i], if it is of the same command.
func next(words []word, i int) *word {
	if i+1 < len(words) && words[i+1].after == 0 && words[i+1].text != "" {
		return &words[i+1]
	}
	return nil
}

// maskNext masks the value in the word after words[i].
func maskNext(words []word, i int, s secrecy, mayBeProse bool) {
	w := next(words, i)
	if w != nil && mayBeProse && scheme(w.text) {
		w = next(words, i+1)
	}
	if w != nil && (!mayBeProse || !prose(s, w, 0)) {
		maskValue(w, 0, w.valueEnd(-1), s)
	}
}

// searchNextWord handles a word that is only a name, whose value comes next.
func searchNextWord(words []word, i int) {
	name, value, previous := words[i].text, next(words, i), before(words, i, 1)
	if i+1 < len(words) && words[i+1].after == '|' && words[i+1].text == "=" { // jq's |=
		value = &words[i+1]
	}
	if value == nil || name == "" {
		return
	}
	switch {
	case value.text == "=" || value.text == ":=" || value.text == "+=" || value.text == "?=" || value.text == ":":
		if s := secrecyOf(nameBefore(name)); s != public {
			maskNext(words, i+1, s, true)
		}
	case name[0] == '-':
		if s := secrecyOf(name); s != public && !isOption(value.text) && run(name, worded, ".") == len(name) {
			maskNext(words, i, s, false)
		}
	case i+2 < len(words) && strings.HasPrefix(words[i+2].text, "/") && words[i+2].text[1:] == name: // XML
		maskNext(words, i, secrecyOf(name), false)
	case name == "Bearer" || name == "AUTH":
		maskNext(words, i, likely, true)
	case previous == "set" || previous == "config" || previous == "--global" || previous == "setenv" ||
		previous == "ENV" || previous == "--arg" || before(words, i, 2) == "set" && isOption(previous): // aws configure set NAME VALUE
		if s := secrecyOf(nameBefore(strings.TrimSuffix(name, ".pypi"))); s != public && !isOption(value.text) {
			maskNext(words, i, s, false)
		}
	case strings.EqualFold(name, "by") && (strings.EqualFold(previous, "identified") || strings.EqualFold(before(words, i, 3), "identified")): // SQL
		if value.pieces != nil || random(value.text) && classes(value.text)&digit != 0 {
			maskNext(words, i, surely, false)
		}
	case strings.EqualFold(name, "password"):
		if strings.EqualFold(value.text, "for") && i+4 < len(words) && words[i+3].text == "=" {
			maskNext(words, i+3, surely, false)
		} else if value.pieces != nil || announcesPassword(words, i) {
			maskNext(words, i, surely, false)
		}
	case name == "login" || name == "auth" || name == "token": // cargo login, snyk auth
		if !isOption(value.text) {
			maskNext(words, i, maybe, false)
		}
	}
}

// announcesPassword reports whether the word password, at words[i], is followed by one.
func announcesPassword(words []word, i int) bool {
	for n := 1; n <= 8; n++ {
		if name := program(before(words, i, n)); name == "mysqladmin" || name == "nmcli" || name == "login" && n == 2 { // and .netrc
			return true
		}
	}
	return false
}

// isOption reports whether a word looks like an option rather than a value.
func isOption(text string) bool {
	name, _, _ := strings.Cut(text, "=")
	return strings.HasPrefix(text, "-") && (len(text) == 2 || run(name, lower|joiner, "") == len(name))
}

// isScript reports whether the command runs words[i] as a script.
func isScript(words []word, i int) bool {
	if i == 0 {
		return false
	}
	if option := words[i-1].text; len(option) <= 4 && strings.HasPrefix(option, "-") && strings.ContainsAny(option, "cl") {
		return true
	}
	for first := max(0, i-8); i > first && words[i].after == 0; i-- {
		if name := program(words[i-1].text); name == "eval" || name == "ssh" || name == "watch" {
			return true
		}
	}
	return false
}
