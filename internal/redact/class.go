package redact

import "strings"

// Classes of bytes.
const (
	lower = 1 << iota
	upper
	digit
	joiner   // _ and -, which join the parts of a name or a token
	ends     // ends a shell word
	operator // and the command too
	quotes
	assigns

	alnum  = lower | upper | digit
	worded = alnum | joiner
)

const (
	operatorBytes = ";&|()`\n"
	endBytes      = operatorBytes + " \t\r<>"
	quoteBytes    = `'"\`
)

var class = func() (table [256]uint8) {
	for kind, members := range [...]string{
		"abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789", "_-",
		endBytes, operatorBytes, quoteBytes, "=:",
	} {
		for _, c := range []byte(members) {
			table[c] |= 1 << kind
		}
	}
	return table
}()

// classes returns the union of the classes of the bytes of s.
func classes(s string) (all uint8) {
	for ; len(s) >= 4; s = s[4:] {
		all |= class[s[0]] | class[s[1]] | class[s[2]] | class[s[3]]
	}
	for i := range len(s) {
		all |= class[s[i]]
	}
	return all
}

// run returns the length of the start of s whose bytes are of a class or in extra.
func run(s string, of uint8, extra string) int {
	for i := range len(s) {
		if class[s[i]]&of == 0 && !among(s[i], extra) {
			return i
		}
	}
	return len(s)
}

// among is quicker than a call to strings.IndexByte for the few bytes that it is given.
func among(c byte, few string) bool {
	for i := range len(few) {
		if few[i] == c {
			return true
		}
	}
	return false
}

// only reports whether all the bytes of s are of a class or in extra.
func only(s string, of uint8, extra string) bool { return run(s, of, extra) == len(s) }

// isPath reports whether a value starts as a path does, and is no base64.
func isPath(value string) bool {
	for _, start := range [...]string{"./", "../", "~/", "$HOME/"} {
		if strings.HasPrefix(value, start) {
			return true
		}
	}
	rest, isAbsolute := strings.CutPrefix(value, "/")
	return isAbsolute && (startsWithFolder(rest) || classes(rest)&upper == 0 || strings.Contains(rest, "."))
}

func startsWithFolder(text string) bool {
	n := run(text, lower, "")
	return n >= len("tmp") && strings.HasPrefix(text[n:], "/")
}

// plain is the prefilter: it reports whether s, such as most paths, is one word
// that names no value and holds no token.
func plain(s string) bool { return plainWith(s, classes(s)) }

func (w *word) plain() bool { return plainWith(w.text, w.classes) }

func plainWith(s string, classes uint8) bool {
	if classes&(ends|quotes|assigns) != 0 {
		return false
	}
	_, length := nextToken(s, 0)
	return length == 0
}

// random reports whether s has digits among letters, or both cases, as
// generated text does and a name made of words does not.
func random(s string) bool {
	all := classes(s) & alnum
	return all&(all-1) != 0
}

// keyword returns text in lower case, unless it is too long to be a keyword.
func keyword(text string) string {
	const longest = len("development")
	if len(text) > longest {
		return text
	}
	return strings.ToLower(text)
}

// placeholder reports whether a value is no secret itself: empty, masked, a
// switch, or a variable or command that gives the secret.
func placeholder(value string) bool {
	switch keyword(value) {
	case "", "$", "-", "%s", `%s\n`, "%s\n", "0", "1", "2", "true", "false", "yes", "no", "none", "null", "undefined":
		return true
	}
	if name, ok := strings.CutPrefix(value, "$"); ok {
		if inner, ok := strings.CutPrefix(name, "{"); ok {
			return strings.TrimLeft(inner[run(inner, worded, ""):], "}") == "" || inner[0] == '{'
		}
		return name[0] == '(' || only(name, upper|digit, "_") && class[name[0]]&digit == 0 || only(name, lower, "_")
	}
	return strings.HasPrefix(value, maskPrefix) && digested.FindString(value) == value
}
