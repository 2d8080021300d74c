package redact

import "strings"

// operandsBefore says how many operands lie between a word and a secret, for a
// command that takes one with no option or name. It is -1 for any other word.
func operandsBefore(words []word, i int) int {
	switch words[i].text {
	case "encrypt_string", "unseal":
		return 0
	case "add_user", "change_password", "wpa_passphrase":
		return 1
	case "passwd":
		if program(before(words, i, 1)) == "openssl" {
			return 0
		}
	case "auth":
		switch program(before(words, i, 1)) {
		case "redis-cli":
			return 0
		case "cf":
			return 1
		}
	case "using":
		if before(words, i, 2) == "user" && before(words, i, 4) == "to" { // Db2's connect
			return 0
		}
	case "--secret":
		if before(words, i, 1) == "set" { // pulumi config set
			return 1
		}
	case "set":
		switch before(words, i, 1) {
		case "user-secrets":
			return 1
		case "alias": // mc
			return 3
		}
	}
	if strings.HasPrefix(words[i].text, "http-basic.") {
		return 1
	}
	return -1
}

// maskOperand masks the secret that words[i] announces in that way.
func maskOperand(words []word, i, skip int) {
	for end := i + 8; skip >= 0 && i < end && next(words, i) != nil; i++ {
		if w := &words[i+1]; !isOption(w.text) {
			skip--
			if skip < 0 {
				w.mask(0, len(w.text))
			}
		}
	}
}

// before returns the text of the nth word before words[i].
func before(words []word, i, n int) string {
	if i < n {
		return ""
	}
	return words[i-n].text
}

// readsPassword reports whether command[i] makes it read a secret from its input.
func readsPassword(command []word, i int) bool {
	switch text := command[i].text; text {
	case "--with-token", "chpasswd", "smbpasswd", "kinit", "cryptsetup", "htpasswd", "mkpasswd", "ssh-add", "su":
		return true
	case "-S", "-kS", "-Sk", "--stdin":
		return hasProgram(command[max(0, i-8):i], "sudo")
	default:
		isVariable := command[i].classes&(lower|upper) == upper
		return isVariable && (before(command, i, 1) == "read" || before(command, i, 2) == "read") && secrecyOf(text) >= likely
	}
}

// echoed returns the last argument of a command, if that is echo, printf or yes.
func echoed(command []word) *word {
	for len(command) > 0 && command[len(command)-1].redirect != 0 {
		command = command[:len(command)-1]
	}
	for i := range len(command) - 1 {
		if name := command[i].program; name == "echo" || name == "printf" || name == "yes" && i == 0 {
			return &command[len(command)-1]
		}
	}
	return nil
}

// maxDocument bounds the words of a here-document that holds a password.
const maxDocument = 64

// maskDocument masks the here-document whose delimiter is words[i].
func maskDocument(words []word, i int) {
	body, delimiter := false, strings.TrimPrefix(words[i].text, "-")
	for j := i + 1; j < min(len(words), i+maxDocument) && words[j].text != delimiter; j++ {
		body = body || words[j].after == '\n'
		if body {
			words[j].mask(0, len(words[j].text))
		}
	}
}

// maskPrinted masks the arguments of a printf whose format, words[i], gives one a secret's name.
func maskPrinted(words []word, i int) {
	format, arg := words[i].text, i
	for at := range after(format, "%s") {
		if next(words, arg) == nil {
			return
		}
		label := strings.TrimRight(format[:at-2], ` "'`)
		if named := strings.TrimRight(label, "=:"); len(named) < len(label) {
			maskNext(words, arg, secrecyOf(nameBefore(named)), false)
		}
		arg++
	}
}

// maskField masks what follows the nth colon of a word, as in user:password.
func maskField(w *word, n int) {
	fields := strings.SplitN(w.text, ":", n+1)
	if len(fields) == n+1 && !strings.HasPrefix(fields[n], "//") && !strings.ContainsAny(fields[0], " {") {
		w.mask(len(w.text)-len(fields[n]), len(w.text))
	}
}
