package prose

import (
	"path"
	"strings"
)

// fileName returns the file that text names, without its line numbers, or "".
// known is the entry of text in the lexicon.
func fileName(text string, known word) string {
	if known.class.has(filename) && (text[0] == '.' || isWholeName(text)) {
		return text
	}
	if strings.IndexByte(text, '.') < 0 && strings.IndexByte(text, '/') < 0 || strings.Contains(text, "://") {
		return ""
	}
	name := text
	if i := strings.IndexAny(name, ":#"); i >= 0 {
		name = name[:i]
	}
	base := path.Base(name)
	spaced := strings.Contains(name, " ") && (strings.Contains(base, " ") || strings.Contains(name, " -"))
	pattern := strings.ContainsAny(name, `*{}<>=,"'|\`) || strings.Contains(name, "...")
	if spaced || pattern || strings.HasSuffix(name, "/") {
		return ""
	}
	stem, _, _ := strings.Cut(base, ".")
	ending := path.Ext(base)
	switch {
	case ending == base && base != name && len(base) > 1 && lookUp(base).class.has(filename):
	case ending != base && lookUp(ending).class.has(suffix) && !isMethod(ending) && !strings.HasPrefix(base, ".test."):
	case isWholeName(stem) && lookUp(stem).class.has(filename):
	case strings.HasPrefix(base, ".env."):
	default:
		return ""
	}
	return name
}

// isMethod reports whether an ending is capitalised as in wg.Go or mu.Lock.
func isMethod(ending string) bool {
	return ending != strings.ToLower(ending) && ending != strings.ToUpper(ending)
}

// isWholeName reports whether a word is spelled as README and Makefile are.
func isWholeName(text string) bool {
	return text != "" && text[0] <= 'Z' && (text == strings.ToUpper(text) || strings.HasSuffix(text, "file"))
}

// isProductName reports whether a name in running text is one like Node.js.
func isProductName(name string) bool {
	stem, isScript := strings.CutSuffix(name, ".js")
	return isScript && 'A' <= name[0] && name[0] <= 'Z' && !strings.Contains(stem, "/") && len(stem) <= len("Express")
}

// commandWords returns the words of a command, after any variables that it sets.
func commandWords(text string) []string {
	words := strings.Fields(text)
	for len(words) > 0 && strings.Contains(words[0], "=") {
		words = words[1:]
	}
	return words
}

// isCommand reports whether a span of code is a command line.
func isCommand(text string) bool {
	first, _, hasArguments := strings.Cut(text, " ")
	if !hasArguments {
		known := lookUp(first)
		return known.text == first && (known.class.has(tool) || first == "make") || isScript(first)
	}
	words := commandWords(text)
	if len(words) == 0 || len(words) > 1 && strings.ContainsAny(words[1][:1], "=:({") {
		return false
	}
	name := path.Base(words[0])
	known := lookUp(name)
	plain := len(words) > 1 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == "" && name[0] >= 'a'
	flagged := plain && len(words[1]) > 1 && words[1][0] == '-' && words[1][1] != '>'
	isCode := strings.ContainsAny(text, "()[]{}") || strings.Contains(name, "_")
	unknown := plain && !known.class.has(keyword|anyCheck|negation) && (flagged || !isCode)
	return known.text == name && known.class.has(program) || unknown || strings.HasSuffix(name, ".sh")
}

// isKnownCommand reports whether a command starts a program that the lexicon has, or a script.
func isKnownCommand(text string) bool {
	words := commandWords(text)
	return len(words) > 0 && (lookUp(words[0]).class.has(program) || strings.Contains(words[0], "/"))
}

// isScript reports whether a word runs a program of the project's, as ./check.sh does.
func isScript(word string) bool {
	ending := path.Ext(word)
	return strings.HasPrefix(word, "./") && (ending == ".sh" || ending == "" && lookUp(word[2:]).class.has(program))
}

// isScriptFile reports whether a file is run under its own name, as a test's is not.
func isScriptFile(name string) bool {
	ending := path.Ext(name)
	return ending == ".sh" || ending == ".py" && !isTestFile(name)
}

// commandChecks returns the kinds of check that a command line makes.
func commandChecks(text string) class {
	var checks class
	for part := range strings.SplitSeq(text, "&&") {
		checks |= programCheck(commandWords(part))
	}
	return checks
}

// programCheck goes by the first word that names a check: test in "npm run test:unit -- build.js".
func programCheck(words []string) class {
	if len(words) == 0 || words[0] == "git" || words[0] == "gh" || words[0] == "rg" || words[0] == "grep" {
		return 0
	}
	makesAll := words[0] == "make" && (len(words) == 1 || len(words) == 2 && words[1] == "all")
	if makesAll || len(words) > 1 && words[0] == "cargo" && words[1] == "check" {
		return build
	}
	if len(words) == 2 && words[0] == "make" && words[1] == "check" {
		return tests
	}
	for i, w := range words {
		isScript := i == 0 || strings.HasSuffix(w, ".sh")
		if isScript {
			w = path.Base(w)
		}
		if w == "--test" {
			return tests
		}
		if w[0] == '-' || strings.Contains(w, "/") || w == "bundle" {
			continue
		}
		if checks := lookUp(w).class & anyCheck; checks != 0 {
			return checks
		}
		for part := range strings.FieldsFuncSeq(w, func(c rune) bool { return strings.ContainsRune(":-_.", c) }) {
			if checks := lookUp(part).class & anyCheck; checks != 0 && part != "ts" {
				return checks
			}
		}
	}
	return 0
}
