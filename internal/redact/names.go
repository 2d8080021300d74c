package redact

import (
	"slices"
	"strings"
)

// A secrecy is how surely a name is that of a secret.
type secrecy int

const (
	public   secrecy = iota
	numeric          // a PIN, or a pin of a board: secret if its value is a long number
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
	if n := len(name) - len("b64"); n > 0 && name[n+1:] == "64" && name[n]|0x20 == 'b' {
		name = name[:n]
	}
	for name != "" && (class[name[len(name)-1]]&digit != 0 || name[len(name)-1] == '_') {
		name = name[:len(name)-1]
	}
	if !mayEnd(name) && !isCapitals(name) {
		return public
	}
	s := secrecyOfEnd(name)
	if s == public {
		s = secrecyOfForm(name)
	}
	if s == maybe && strings.HasSuffix(name, "CONFIG_KEY") { // git's, which names a setting
		return public
	}
	if s == maybe && strings.HasPrefix(name, "npm_config_") {
		return likely
	}
	if s > maybe || !isCapitals(name) {
		return s
	}
	if s == maybe || strings.HasSuffix(name, "WEBHOOK_URL") {
		return probably
	}
	last := strings.LastIndexByte(name, '_')
	switch name[last+1:] {
	case "FILE", "PATH", "DIR", "URL", "URI", "ENDPOINT", "HOST", "ID", "NAME", "ARN", "TYPE", "MODE", "HEADER",
		"COMMAND", "CMD", "USER", "USERNAME", "STORE", "BACKEND", "HELPER", "SOCK", "PREFIX", "SCOPE", "SCOPES", "TTL":
		return public
	}
	for part := range strings.SplitSeq(name[:max(last, 0)], "_") { // DB_PASSWORD_PROD
		if part == "PASSWORD" || part == "SECRET" || part == "TOKEN" || part == "KEY" && strings.Contains(name, "API_KEY") {
			return probably
		}
		if part == "KEY" || part == "PASS" || part == "CREDENTIALS" {
			s = maybe
		}
	}
	return s
}

// endsInPassword reports whether a name runs its words together, as DBPASS and --rootpw do.
func endsInPassword(name string) bool {
	others := []string{"oldpwd", "askpass", "bypass", "compass", "multipass"}
	return ending(name, []string{"pass", "pw", "pwd"}) > 0 && ending(name, others) == 0
}

// isCapitals reports whether a name is written as those of the environment are.
func isCapitals(name string) bool { return only(name, upper|digit, "_") }

// forms are the words that say how a value is given, as in secret_value.
var forms = []string{
	"value", "string", "plain", "plaintext", "raw", "hex", "base", "confirm", "confirmation", "prod", "code",
}

func secrecyOfForm(name string) secrecy {
	if len(name) < len("pw_raw") || !mayEnd(name) || !endsApart(name, forms) {
		return public
	}
	if s := secrecyOfEnd(strings.TrimRight(name[:len(name)-ending(name, forms)], "_-.")); s > maybe {
		return likely
	}
	return public
}

// The words that end the names of secrets. Those that are apart must not be the
// end of a longer word, as pass is of bypass.
var (
	surelyEnds = []string{
		"password", "passwd", "passphrase", "passcode", "passwort", "sshpass", "storepass", "keypass", "requirepass",
		"masterauth", "authorization",
	}
	likelyEnds = []string{
		"secret", "token", "credential", "credentials", "cookie", "bearer", "key_base", "key-data", "mnemonic",
		"seed_phrase", "seed-phrase", "cookies", "stringdata", "root-token-id", "root_token_id",
	}
	likelyEndsApart = []string{"pass", "pwd", "pw", "psk", "otp", "totp", "cvv"}
	maybeEndsApart  = []string{
		"auth", "pat", "sig", "signature", "creds", "jwt", "salt", "pepper", "tokens", "secrets", "passwords", "keys",
		"login", "assertion", "license",
	}
	secretKeys = []string{
		"api", "secret", "private", "access", "account", "auth", "app", "master", "signing", "encryption", "license",
		"subscription", "shared", "preshared",
	}
	publicKeys = []string{"public", "pub", "publishable", "cache", "host", "idempotency", "primary", "partition", "sort"}
)

// ending returns the length of the first of the words that ends name, in any case, or 0.
func ending(name string, words []string) int {
	for _, w := range words {
		at := len(name) - len(w)
		if at >= 0 && name[len(name)-1]|0x20 == w[len(w)-1] && strings.EqualFold(name[at:], w) {
			return len(w)
		}
	}
	return 0
}

// endsApart reports whether name ends with one of the words, as a word of its own.
func endsApart(name string, words []string) bool {
	at := len(name) - ending(name, words)
	if at == 0 || at == len(name) {
		return at < len(name)
	}
	return class[name[at-1]]&(lower|upper) == 0 || class[name[at-1]]&lower != 0 && class[name[at]]&upper != 0
}

// lastThrees has a bit for the last three bytes, in any case, of each of those ends and of the forms.
var lastThrees = func() (threes [32 * 32]uint32) {
	others := []string{"key", "pin", "by", "pypi"}
	for _, w := range slices.Concat(surelyEnds, likelyEnds, likelyEndsApart, maybeEndsApart, forms, others) {
		n := len(w)
		for i := range threes {
			if i%32 == int(w[n-2]%32) && (n < 3 || i/32 == int(w[n-3]%32)) {
				threes[i] |= 1 << (w[n-1] % 32)
			}
		}
	}
	return threes
}()

// mayEnd is the prefilter for those words.
func mayEnd(name string) bool {
	n, row := len(name), 0
	if n < 2 {
		return false
	}
	if n > 2 {
		row = int(name[n-3]%32) * 32
	}
	return lastThrees[row+int(name[n-2]%32)]&(1<<(name[n-1]%32)) != 0
}

func secrecyOfEnd(name string) secrecy {
	switch {
	case !mayEnd(name), name == "PWD", name == "NOPASSWD",
		strings.HasPrefix(name, "--no-"), strings.HasPrefix(name, "--ask-"):
		return public
	case ending(name, []string{"key"}) > 0:
		return secrecyOfKey(name)
	case ending(name, surelyEnds) > 0:
		return surely
	case ending(name, likelyEnds) > 0, endsApart(name, likelyEndsApart), isPIN(name):
		return likely
	case endsApart(name, maybeEndsApart):
		return maybe
	case endsApart(name, []string{"pin"}):
		return numeric
	case endsInPassword(name):
		return probably
	}
	return public
}

func secrecyOfKey(name string) secrecy {
	kind := strings.TrimRight(name[:len(name)-len("key")], "_-.")
	if ending(kind, secretKeys) > 0 {
		return likely
	}
	if ending(kind, publicKeys) > 0 {
		return public
	}
	return maybe
}

// isPIN leaves out names such as LED_PIN.
func isPIN(name string) bool { return strings.EqualFold(strings.TrimLeft(name, "-"), "pin") }

// admits reports whether a value under such a name is a secret.
func (s secrecy) admits(value string) bool {
	if s == public || s == surely || isPath(value) {
		return s == surely
	}
	all := classes(value)
	switch s {
	case numeric:
		return len(value) >= 4 && only(value, digit, "")
	case maybe:
		long := len(value) >= 16 && random(value) && (all&digit != 0 || len(value) >= 24)
		encoded := only(value, worded, "+/=%:") && (!strings.Contains(value, "/") || all&alnum == alnum)
		return long && encoded || looksGenerated(value)
	case probably:
		return len(value) >= 6 && value[0] != '$' && all&(lower|upper) != 0
	}
	return true
}

// nameBefore returns the name that ends text, as in env["NAME"] too.
func nameBefore(text string) string {
	for text != "" && among(text[len(text)-1], `]"'+?`) {
		text = text[:len(text)-1]
	}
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
	if w.classes&assigns == 0 || !strings.Contains(w.text, "=") {
		searchNextWord(words, i)
	}
	if w.classes&assigns == 0 {
		return
	}
	names := 0
	for at := range len(w.text) {
		if class[w.text[at]]&assigns == 0 {
			continue
		}
		name := nameBefore(w.text[:at])
		s := secrecyOf(name)
		if label, listed := strings.CutSuffix(w.text[:at-len(name)], ","); listed && strings.EqualFold(name, "value") {
			s = secrecyOf(nameBefore(label)) // {"name":"API_TOKEN","value":"…"}
		}
		if s != public && !w.quoted(at) {
			names++
		}
		if names > maxNames {
			w.mask(at+1, len(w.text))
			return
		}
		rest := w.text[at+1:]
		isHost := strings.HasSuffix(w.text[:at-len(name)], "/") && w.text[at] == ':' && (s < surely || at > len(name)+1)
		switch {
		case s == public, isHost:
		case strings.HasPrefix(rest, w.text[at:at+1]), strings.HasPrefix(rest, ">"): // a comparison, a scope or an arrow
		case w.quoted(at):
			// The word is searched again without its quotes. Only where it is
			// one setting does a value go on past a space.
			isSetting := at < maxSetting && only(w.text[:at], worded, ".=") && !isScript(words, i)
			option := before(words, i, 1)
			isHeader := strings.Contains(name, "-") || name == "Cookie" || option == "-H" || option == "--header"
			if isSetting && (w.text[at] == '=' || s == surely || isHeader) {
				maskValue(w, at+1, at+1+settingLength(rest), s)
			}
		case rest != "":
			isCode := classes(name)&lower != 0 && name[0] != '-' && w.isCode(at+1, name)
			if !isCode && (w.text[at] == '=' || !prose(s, w, at+1)) {
				maskValue(w, at+1, w.valueEnd(at), s)
			}
		case w.text[at] == ':' && name != "PASS": // as a test runner prints
			maskAssigned(words, i, name)
		case w.text[at] == '=' && i+1 < len(words) && words[i+1].redirect == toFile: // 'password'=>'…'
			maskAssigned(words, i, name)
		}
	}
}

// settingLength returns the length of a value that starts text. It ends where a
// new line sets another name.
func settingLength(text string) int {
	for at := range after(text, "\n") {
		name := run(text[at:], worded, "")
		if at == len(text) || name > 0 && strings.HasPrefix(text[at+name:], "=") && name < 40 {
			return at - 1
		}
	}
	return len(text)
}

// maskAssigned masks the value that a program's text or a configuration file
// gives to a name, in the word after words[i].
func maskAssigned(words []word, i int, name string) {
	value := next(words, i)
	isArrow := value != nil && value.redirect == toFile && value.pieces == nil // token => token.id
	if value != nil && !isArrow && !value.isCode(0, name) {
		maskNext(words, i, secrecyOf(name), true)
	}
}

// named reports whether a secret's name and an unquoted separator end at at.
func (w *word) named(at int) bool {
	if at == 0 || at > len(w.text) || class[w.text[at-1]]&assigns == 0 {
		return false
	}
	return !w.quoted(at-1) && secrecyOf(nameBefore(w.text[:at-1])) != public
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
	switch keyword(text) {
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
	name := words[i].text
	if name == "" || class[name[len(name)-1]]&lower != 0 && !mayEnd(name) {
		return
	}
	s, isBy := secrecyOf(nameBefore(strings.TrimSuffix(name, ".pypi"))), name == "by" || name == "BY"
	if s == public && !isBy {
		return
	}
	value, previous := next(words, i), before(words, i, 1)
	if i+1 < len(words) && words[i+1].after == '|' && words[i+1].text == "=" { // jq's |=
		value = &words[i+1]
	}
	if value == nil {
		return
	}
	switch {
	case isAssignment(value.text) && strings.EqualFold(previous, "pragma"): // SQLCipher's key
		maskNext(words, i+1, surely, false)
	case isAssignment(value.text):
		maskAssigned(words, i+1, nameBefore(name))
	case name[0] == '-':
		if !isOption(value.text) && value.redirect == 0 && only(name, worded, ".") {
			maskNext(words, i, s, false)
		}
	case i+2 < len(words) && strings.HasPrefix(words[i+2].text, "/") && words[i+2].text[1:] == name: // XML
		maskNext(words, i, s, false)
	case strings.HasSuffix(name, "]") && value.pieces != nil: // ["db"]["password"] "…"
		maskNext(words, i, s, false)
	case name == "Bearer" || name == "AUTH":
		maskNext(words, i, likely, true)
	case setsNext(words, i):
		if !isOption(value.text) {
			maskNext(words, i, s, false)
		}
	case isBy: // SQL
		identified := strings.EqualFold(previous, "identified") || strings.EqualFold(before(words, i, 3), "identified")
		if identified && (value.pieces != nil || random(value.text) && classes(value.text)&digit != 0) {
			maskNext(words, i, surely, false)
		}
	case len(name) == len("password") && strings.EqualFold(name, "password") && words[i].pieces == nil:
		if strings.EqualFold(value.text, "for") && i+4 < len(words) && words[i+3].text == "=" {
			maskNext(words, i+3, surely, false)
		} else if value.pieces != nil || announcesPassword(words, i) {
			maskNext(words, i, surely, false)
		}
	case secrecyOf(name) == surely && next(words, i+1) == nil && isSetTo(words, i, name):
		maskNext(words, i, likely, false)
	}
}

// isSetTo reports whether name, at words[i], says that it is set, or follows a word that does.
func isSetTo(words []word, i int, name string) bool {
	for n := 1; n <= 4 && n <= i && words[i-n+1].after == 0; n++ {
		if strings.EqualFold(strings.TrimLeft(words[i-n].text, "-"), "set") {
			return true
		}
	}
	return meaningOf(name)&saysSet != 0 && len(words[i+1].text) >= 8
}

func isAssignment(text string) bool {
	return text == "=" || text == ":=" || text == "+=" || text == "?=" || text == ":"
}

// setsNext reports whether words[i] stands where a name does before its value,
// as in aws configure set NAME VALUE.
func setsNext(words []word, i int) bool {
	switch previous := before(words, i, 1); previous {
	case "set", "config", "--global", "setenv", "ENV", "--arg":
		return true
	default:
		return before(words, i, 2) == "set" && isOption(previous)
	}
}

// announcesPassword reports whether the word password, at words[i], is followed by one.
func announcesPassword(words []word, i int) bool {
	if next(words, i+1) == nil && isSetTo(words, i, words[i].text) {
		return true
	}
	for n := 1; n <= 8; n++ {
		name := program(before(words, i, n))
		if name == "mysqladmin" || name == "nmcli" || name == "login" && n == 2 { // and .netrc
			return true
		}
	}
	return false
}

// isOption reports whether a word looks like an option rather than a value.
func isOption(text string) bool {
	name, _, _ := strings.Cut(text, "=")
	return strings.HasPrefix(text, "-") && (len(text) == 2 || only(name, lower|joiner, ""))
}

// isScript reports whether the command runs words[i] as a script.
func isScript(words []word, i int) bool {
	if i == 0 {
		return false
	}
	option := words[i-1].text
	if len(option) <= 4 && strings.HasPrefix(option, "-") && strings.ContainsAny(option, "cl") {
		return true
	}
	for first := max(0, i-8); i > first && words[i].after == 0; i-- {
		if name := program(words[i-1].text); name == "eval" || name == "ssh" || name == "watch" {
			return true
		}
	}
	return false
}
