package redact

import (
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
	saysUser                       // -u, -H: whom to sign in as, or where
)

func meaningOfPart(part string) meaning {
	switch part {
	case "secret", "secrets", "secretsmanager", "password", "passwd", "passphrase", "credential", "credentials", "creds",
		"token", "apikey", "authtoken", "keyring", "keychain", "keystore", "keyvault", "psk", "kubeseal", "pin":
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
	switch text {
	case "-u", "-U", "--user", "--username", "-H", "-h", "--host":
		return saysUser
	case "SecureString":
		return saysSecret
	}
	for text != "" {
		n := run(text, lower, "")
		if len(text) > 32 || n < len(text) && !among(text[n], "_-:") {
			return 0
		}
		if n >= len("set") {
			all |= meaningOfPart(text[:n])
		}
		text = text[min(n+1, len(text)):]
	}
	return all
}

// onlyLooks reports whether a program's arguments are patterns, files or messages, whatever they say.
func onlyLooks(w *word) bool {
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
	if onlyLooks(&command[0]) || len(command) > 1 && onlyLooks(&command[1]) {
		return false
	}
	maskLastOperand(command)
	verb := -1
	for i := range command {
		if w := &command[i]; w.redirect == 0 && w.pieces == nil && len(w.program) == len(w.text) {
			m := meaningOf(w.text)
			said |= m
			if m != 0 && !strings.HasPrefix(w.text, "-") && (i > 0 || w.text != "env" && w.text != "set") {
				subcommands |= m
			}
			if subcommands&saysSet != 0 && verb < 0 {
				verb = i
			}
		}
		if said&saysUser != 0 || subcommands&saysSecret != 0 {
			maskShortOption(command, i, subcommands&saysSecret != 0)
		}
	}
	if said&^saysUser == 0 {
		return false
	}
	if verb >= 0 {
		isSecret := subcommands&saysSecret != 0 || hasProgram(command[:verb], "vault", "bao", "chamber", "credstash")
		reads = !isProse(command) && (maskStored(command[verb:], isSecret) || subcommands&saysStore != 0)
	}
	return reads || subcommands&(saysSecret|saysSignIn) != 0 || said&saysSecret != 0 && namesInput(command)
}

// maskLastOperand masks the last word of a command in which a setting or a subcommand is named for a
// secret, as in "modify home wifi-sec.psk VALUE" and "hash-password VALUE".
func maskLastOperand(command []word) {
	last := len(command) - 1
	for last > 0 && (command[last].redirect != 0 || only(command[last].text, digit, "") && len(command[last].text) == 1) {
		last--
	}
	value, previous := &command[last], before(command, last, 1)
	isValue := len(value.text) >= shortestChosen && !isOption(value.text) && !strings.ContainsAny(value.text, "/.=_")
	if !isValue || isOption(previous) && !takesValue(previous) {
		return
	}
	for i := range last {
		name := command[i].program
		isCompound := command[i].classes&upper == 0 && strings.ContainsAny(name, "_-.") && only(name, worded, ".")
		if !isCompound && name != "mkpasswd" || isOption(name) {
			continue
		}
		if s := secrecyOf(name); s == surely || i == last-1 && (s == likely || s == numeric && s.admits(value.text)) {
			value.mask(0, len(value.text))
			return
		}
	}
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
// the command says so. Otherwise their names decide.
// It reports whether a value that comes on the input is secret.
func maskStored(args []word, isSecret bool) (reads bool) {
	level := public
	if isSecret {
		level = likely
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
	return reads || isSecret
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
	case "--body", "--data", "--plaintext", "--secret-string", "--secret-binary", "--payload", "--string", "--content",
		"-b", "-v", "-w":
		return true
	}
	return isOption(option) && strings.HasSuffix(option, "-value")
}

// maskShortOption masks the value of -p or -K, where a user, a host or a secret was named
// before it. A number is a port, unless it was a secret.
func maskShortOption(command []word, i int, ofSecret bool) {
	w, option, from := &command[i], before(command, i, 1), 0
	if strings.HasPrefix(w.text, "-p") && len(w.text) >= len("-p")+shortestChosen && before(command, i, 1) != "--" {
		option, from = "-p", len("-p")
	}
	value := w.text[from:]
	isName := only(value, lower|joiner, "") && (len(value) < shortestChosen || classes(value)&joiner != 0)
	isPort := only(value, digit, ":.") && (!ofSecret || len(value) < len("123456"))
	isValue := !isName && !isPort && !isOption(value) && !strings.ContainsAny(value, "/:=")
	if isValue && (option == "-p" || option == "-P" || option == "-K") {
		w.mask(from, len(w.text))
	}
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

// searchWrites masks a text that a command prints or is piped, if it goes into a file that holds secrets.
func searchWrites(command []word, text *word) {
	for i := range command {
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
		}
	}
}
