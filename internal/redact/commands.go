package redact

import (
	"slices"
	"strings"
)

// operandsBefore says how many operands lie between a word and a secret, for a
// command that takes one with no option or name. It is -1 for any other word.
func operandsBefore(previous, word string) int {
	switch word {
	case "encrypt_string", "unseal", "authtoken":
		return 0
	case "add_user", "change_password", "wpa_passphrase":
		return 1
	case "passwd":
		if program(previous) == "openssl" {
			return 0
		}
	case "auth":
		if program(previous) == "redis-cli" {
			return 0
		}
	case "--secret":
		if previous == "set" { // pulumi config set
			return 1
		}
	case "set":
		switch previous {
		case "user-secrets":
			return 1
		case "alias": // mc
			return 3
		}
	}
	if strings.HasPrefix(word, "http-basic.") {
		return 1
	}
	return -1
}

// maskOperand masks the secret that words[i] announces in that way, if any.
func maskOperand(words []word, i int) {
	skip := operandsBefore(before(words, i, 1), words[i].text)
	for end := i + 8; skip >= 0 && i < end && next(words, i) != nil; i++ {
		if w := &words[i+1]; !isOption(w.text) {
			if skip--; skip < 0 {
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

// readsPassword reports whether words[i] makes its command, which starts at
// words[command], read a secret from its input.
func readsPassword(words []word, command, i int) bool {
	switch text := words[i].text; text {
	case "--password-stdin", "--with-token", "--passphrase-fd", "chpasswd", "passwd", "smbpasswd", "kinit", "cryptsetup":
		return true
	case "set", "put", "create", "add", "versions":
		return before(words, i, 1) == "secret" || before(words, i, 1) == "secrets"
	case "-S", "-kS", "-Sk", "--stdin":
		return program(words[command].text) == "sudo" || program(before(words, i, 1)) == "sudo"
	default:
		return (before(words, i, 1) == "read" || before(words, i, 2) == "read") && secrecyOf(text) >= likely && classes(text)&lower == 0
	}
}

// echoed returns the last word of a command, if that is echo or printf.
func echoed(command []word) *word {
	if n := len(command); n > 1 && slices.ContainsFunc(command[:n-1], func(w word) bool { return w.text == "echo" || w.text == "printf" }) {
		return &command[n-1]
	}
	return nil
}

// maxDocument bounds the words of a here-document that holds a password.
const maxDocument = 64

// maskDocument masks the here-document whose delimiter is words[i].
func maskDocument(words []word, i int) {
	body, delimiter := false, strings.TrimPrefix(words[i].text, "-")
	for j := i + 1; j < min(len(words), i+maxDocument) && words[j].text != delimiter; j++ {
		if body = body || words[j].after == '\n'; body {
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
	if fields := strings.SplitN(w.text, ":", n+1); len(fields) == n+1 && !strings.HasPrefix(fields[n], "//") && !strings.ContainsAny(fields[0], " {") {
		w.mask(len(w.text)-len(fields[n]), len(w.text))
	}
}
