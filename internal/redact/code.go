package redact

import "strings"

// searchCode masks what programs' text and configuration files name in ways
// that a command line does not.
func searchCode(words []word, i int) {
	w := &words[i]
	if w.after == '(' && w.pieces != nil {
		searchArguments(words, i)
	}
	// name: DB_PASSWORD with value: next, or key="Password" value="…".
	switch label := w.text; {
	case label == "value:":
		maskNext(words, i, secrecyOf(nameBefore(strings.TrimSuffix(before(words, i, 1), ","))), false)
	case strings.HasPrefix(label, "value=") && w.pieces != nil:
		if previous := before(words, i, 1); strings.HasPrefix(previous, "key=") || strings.HasPrefix(previous, "name=") {
			maskValue(w, len("value="), w.quotedEnd(len("value=")), secrecyOf(nameBefore(previous)))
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
	first := w.quotedEnd(0)
	s := secrecyOf(nameBefore(w.text[:first])) // ("API_KEY", "…")
	switch folded := strings.ToLower(function); {
	case first == 0:
		return
	case folded == "login" || folded == "auth" || strings.HasSuffix(folded, "basicauth"):
		s = surely
	case folded == "password" || folded == "set_password" || folded == "setpassword":
		w.mask(0, first)
	case strings.HasPrefix(folded, "get"):
		s = min(s, maybe) // a default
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

// quotedEnd returns the end of the quoted run that starts at at.
func (w *word) quotedEnd(at int) int {
	for at < len(w.text) && w.quoted(at) {
		p, length := w.pieceAt(at)
		at = p.at + length
	}
	return at
}
