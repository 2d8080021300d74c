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
		"masterauth", "authorization", "-pas", "-passw",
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
