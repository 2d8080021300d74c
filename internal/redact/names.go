package redact

import "strings"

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
