package redact

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Some commands say in their own words that they handle a secret, as in
// "vault kv put", "gh secret set" and "echo … > token". No list could hold
// every such program, so these rules go by the words.

// A meaning is what a word of a command says.
type meaning uint8

const (
	saysSecret meaning = 1 << iota // secret, password
	saysStore                      // vault, env: a place where secrets are kept
	saysSet                        // set, put
	saysSignIn                     // login, unlock
	saysUser                       // -u
)

func meaningOfPart(part string) meaning {
	switch part {
	case "secret", "secrets", "secretsmanager", "password", "passwd", "passphrase", "credential", "credentials", "creds",
		"token", "apikey", "authtoken", "keyring", "keychain", "keystore", "keyvault", "psk", "kubeseal":
		return saysSecret
	case "vault", "bao", "env", "variable", "variables", "vars", "parameter", "pass", "gopass", "chamber", "credstash":
		return saysStore
	case "config", "configure":
		return saysStore | saysSignIn
	case "encrypt", "seal":
		return saysSecret | saysSet
	case "set", "put", "add", "create", "write", "insert", "store", "update", "patch", "import", "save",
		"change", "reset", "edit", "new":
		return saysSet
	case "login", "logon", "signin", "auth", "authenticate", "unlock", "decrypt", "register", "join", "activate", "key",
		"license":
		return saysSignIn
	}
	if strings.HasSuffix(part, "passwd") || part == "lpass" || part == "htpass" || part == "keyctl" {
		return saysSecret
	}
	return 0
}

// meaningOf reads a subcommand or an option, such as secrets:set or --new-password.
func meaningOf(text string) (all meaning) {
	if len(text) > 32 || !only(text, lower|joiner, ":") {
		switch text {
		case "-U":
			return saysUser
		case "SecureString":
			return saysSecret
		}
		return 0
	}
	if text == "-u" || text == "--user" || text == "--username" {
		return saysUser
	}
	for text != "" {
		n := run(text, lower, "")
		all |= meaningOfPart(text[:n])
		text = text[min(n+1, len(text)):]
	}
	return all
}

// onlyLooks reports whether a program's arguments are patterns, files or messages, whatever they say.
func onlyLooks(w word) bool {
	switch w.program {
	case "grep", "rg", "git", "go", "find", "ls", "cd", "sed", "mkdir", "cp", "mv", "rm", "echo", "for":
		return true
	}
	return false
}

// searchStores masks the values of one command that speaks of secrets. It
// reports whether the command takes one on its input.
func searchStores(command []word) (reads bool) {
	var said, subcommands meaning
	if slices.ContainsFunc(command[:min(2, len(command))], onlyLooks) {
		return false
	}
	verb := -1
	for i := range command {
		if w := &command[i]; w.redirect == 0 && w.pieces == nil {
			m := meaningOf(w.text)
			said |= m
			if m != 0 && !strings.HasPrefix(w.text, "-") && (i > 0 || w.text != "env" && w.text != "set") {
				subcommands |= m
			}
			if subcommands&saysSet != 0 && verb < 0 {
				verb = i
			}
		}
		maskShortOption(command, i, said)
	}
	if said&^saysUser == 0 {
		return false
	}
	if said&(saysSecret|saysSignIn) != 0 {
		for i := 1; i < len(command); i++ {
			if w := &command[i]; w.redirect == 0 && looksGenerated(w.text) {
				w.mask(0, len(w.text))
			}
		}
	}
	if verb >= 0 {
		isSecret := subcommands&saysSecret != 0 || hasProgram(command[:verb], "vault", "bao", "chamber", "credstash")
		reads = !isProse(command) && maskStored(command[verb:], isSecret, subcommands&saysStore != 0)
	}
	return reads || subcommands&(saysSecret|saysSignIn) != 0 || said&saysSecret != 0 && namesInput(command)
}

// isProse reports whether words are a capitalized phrase of plain English, as a commit's subject is.
func isProse(words []word) bool {
	first := words[0].text
	capitalized := len(first) > 1 && class[first[0]]&upper != 0 && only(first[1:], lower, "")
	return capitalized && !slices.ContainsFunc(words[1:], func(w word) bool { return !only(w.text, lower, ",.") })
}

// namesInput reports whether a command says that it reads its input.
func namesInput(command []word) bool {
	return slices.ContainsFunc(command, func(w word) bool {
		return w.text == "-" || w.text == "0" || strings.HasSuffix(w.text, "stdin") || strings.HasSuffix(w.text, "=-")
	})
}

// maskStored masks the values after a verb such as set. They are all secret if
// the command says so. Otherwise their names, or in a store their looks, decide.
// It reports whether a value that comes on the input is secret.
func maskStored(args []word, isSecret, isStore bool) (reads bool) {
	level := public
	if isSecret {
		level = likely
	} else if isStore {
		level = maybe
	}
	operands := 0
	for i := 1; i < len(args); i++ {
		w, previous := &args[i], args[i-1].text
		name, value, assigns := strings.Cut(w.text, "=")
		switch {
		case w.redirect != 0:
		case assigns && isOption(name):
			if takesValue(name) {
				maskValue(w, len(name)+1, len(w.text), level)
			}
		case isOption(w.text):
		case takesValue(previous):
			maskValue(w, 0, len(w.text), level)
		case isOption(previous) && !strings.Contains(previous, "=") && !IsSecretName(nameBefore(w.text)):
		case assigns && value != "" && value != "=" && only(name, worded, "./[]"):
			if !strings.HasPrefix(value, "@") {
				maskValue(w, len(name)+1, len(w.text), level)
			}
		case IsSecretName(nameBefore(w.text)) && !random(w.text) || IsSecretName(w.text):
			level, operands = likely, 1
			reads = true
		default:
			operands++
			afterName := IsSecretName(nameBefore(previous)) || only(previous, upper|digit, "_")
			if operands > 1 && isStoredValue(w.text, i == len(args)-1 && afterName) {
				maskValue(w, 0, len(w.text), level)
			}
		}
	}
	return reads || isSecret || isStore
}

// isStoredValue tells a value from the plain words and files that also follow a name.
func isStoredValue(text string, lastAfterName bool) bool {
	switch text {
	case "production", "preview", "development", "staging":
		return false
	}
	isName := only(text, lower|joiner, "/.,:") || only(text, upper|joiner, ",")
	return lastAfterName && !strings.Contains(text, ".") || !isName
}

func takesValue(option string) bool {
	switch option {
	case "--value", "--body", "--data", "--plaintext", "--secret-string", "--secret-binary", "--secret-value", "--payload",
		"--string", "--content", "-b", "-v", "-w":
		return true
	}
	return false
}

// maskShortOption masks the value of an option that commonly takes a password,
// if it looks like one or a user was named before it.
func maskShortOption(command []word, i int, said meaning) {
	switch before(command, i, 1) {
	case "-p", "-P", "-w", "-W", "-a", "-k", "-pw":
	default:
		return
	}
	w := &command[i]
	afterUser := said&saysUser != 0 && strings.EqualFold(command[i-1].text, "-p")
	wordy := only(w.text, lower|joiner, "") && (len(w.text) < 8 || w.classes&joiner != 0) || only(w.text, digit, ":.")
	if looksGenerated(w.text) || afterUser && !wordy && !isOption(w.text) && !strings.ContainsAny(w.text, "/:") {
		w.mask(0, len(w.text))
	}
}

// looksGenerated reports whether a word looks like a password or a key, and
// unlike a name, a path, a date or a sentence.
func looksGenerated(text string) bool {
	if len(text) < 10 || class[text[0]]&joiner != 0 || strings.ContainsAny(text, " \n:,|(){}[]\\") {
		return false
	}
	if strings.Contains(strings.TrimRight(text, "="), "=") || isPath(text) || placeholder(text) {
		return false
	}
	if strings.ContainsAny(text, "./") {
		return changes(text)*3 > len(text) && len(text) >= 20 && classes(text)&alnum == alnum
	}
	return classes(text)&alnum == alnum || len(text) >= 16 && classes(text)&digit != 0 && changes(text)*4 > len(text)
}

// changes counts the places where letters of one case or digits give way to another.
func changes(text string) (n int) {
	for i := 1; i < len(text); i++ {
		a, b := class[text[i-1]]&alnum, class[text[i]]&alnum
		if a != 0 && b != 0 && a != b {
			n++
		}
	}
	return n
}

// isSecretFile reports whether a path says that its file holds a secret.
func isSecretFile(file string) bool {
	dir, name := path.Split(file)
	switch path.Ext(name) {
	case ".key", ".secret", ".token", ".pass", ".password", ".passwd", ".pw":
		return true
	case ".txt", ".dat", ".b64":
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(name, "."), "file"), "_")
	inStore := secrecyOf(strings.TrimPrefix(path.Base(dir), ".")) != public && !strings.Contains(name, ".")
	named := secrecyOf(strings.ToUpper(name)) >= probably || meaningOf(name)&saysSecret != 0
	return named && !strings.Contains(name, ".") || inStore && dir != ""
}

// searchNearby masks what can hardly be anything but a password or a key, in a
// script or a document that speaks of one anywhere.
func searchNearby(words []word) {
	speaks, asked := false, false
	for i := range words {
		w := &words[i]
		if w.classes&digit == 0 || w.classes&upper == 0 || w.classes&lower == 0 || len(w.hits) > 0 {
			continue
		}
		start, end := lastValue(w.text)
		if !looksLikePassword(w.text[start:end]) {
			continue
		}
		if _, length := nextToken(w.text, 0); length > 0 { // which has its own bounds
			continue
		}
		if !asked {
			speaks, asked = slices.ContainsFunc(words, speaksOfSecrets), true
		}
		if speaks {
			w.mask(start, end)
		}
	}
}

// lastValue returns the place of the value that ends a word such as a=b or {"a":"b"}.
func lastValue(text string) (start, end int) {
	text = strings.TrimRight(strings.TrimSuffix(text, `\r`), `"'}],;/`)
	if host := strings.LastIndexByte(text, '@'); host > 0 && strings.Contains(text[host:], ".") {
		text = text[:host]
	}
	return strings.LastIndexAny(strings.TrimRight(text, "="), `=:"' >`) + 1, len(text)
}

func speaksOfSecrets(w word) bool {
	text := strings.ToLower(w.text)
	holds := func(part string) bool { return strings.Contains(text, part) }
	parts := []string{"pass", "secret", "securestring", "credential", "key", "token", "setuser"}
	return text == "-u" || strings.Count(text, "/") <= 2 && slices.ContainsFunc(parts, holds)
}

// looksLikePassword is stricter than looksGenerated: it also passes over the
// names in programs, which have few digits, or those of a well-known size.
func looksLikePassword(text string) bool {
	if !looksGenerated(text) || classes(text)&alnum != alnum || strings.ContainsAny(text, "_-$<>") {
		return false
	}
	number := text[strings.IndexAny(text, "0123456789"):]
	number = number[:run(number, digit, "")]
	return !isWellKnownNumber(number) && (len(number) >= 3 || !only(text, alnum, "") || changes(text)*2 > len(text))
}

func isWellKnownNumber(number string) bool {
	switch number {
	case "128", "256", "384", "512", "1024", "2048", "4096", "25519", "8601", "3339":
		return true
	}
	return false
}

// searchWrites masks what a command prints into a file that holds secrets. The
// text comes from the command itself, or through a pipe from the one before.
func searchWrites(command, source []word) {
	text := cmp.Or(echoed(command), echoed(source))
	for i := 0; text != nil && i < len(command); i++ {
		target := &command[i]
		if target.redirect != toFile && (i == 0 || isOption(target.text) || !hasProgram(command[:min(i, 4)], "tee")) {
			continue
		}
		switch name := path.Base(target.text); {
		case name == ".pgpass":
			maskField(text, 4)
		case isSecretFile(target.text):
			if !Holds(text.text) {
				text.mask(0, len(strings.TrimSuffix(text.text, "\n")))
			}
		case strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env"):
			if name, value, _ := strings.Cut(text.text, "="); looksGenerated(value) {
				text.mask(len(name)+1, len(text.text))
			}
		}
	}
}
