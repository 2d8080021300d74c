package risk

import (
	"path"
	"slices"
	"strings"
)

// wholeNames matches the patterns that find settings by their whole names, as ^PORT= and ^(HOST|PORT)= do.
var wholeNames = lazyPattern(`^(\^\w+=(\\?\|\^\w+=)*|\^\\?\(\w+(\\?\|\w+)*\\?\)=)$`)

// The scripts, without their spaces, that print one setting and no other line.
var (
	sedSetting = lazyPattern(`^(s/\^\w+=[^/|]*/[^/]*/p|/\^\w+=/(s/[^/]*/[^/]*/)?p)$`)
	awkSetting = lazyPattern(`^(/\^\w+=/|\$1=="\w+")(\{print(\$\d|substr\(\$0,index\(\$0,"="\)\+1\))?(;exit)?\})?$`)
)

// printedSetting returns the name of the one setting that a script for sed or awk prints, or "".
func printedSetting(program, script string, opts options) string {
	bySed := program == "sed" && opts.has("-n") && opts.areAll("-n -E -r -e") && sedSetting(script)
	byAwk := strings.HasSuffix(program, "awk") && opts.areAll("-F") && awkSetting(script)
	if !bySed && !byAwk {
		return ""
	}
	// Each form has the name after its first ^ or quote.
	name := script[strings.IndexAny(script, `^"`)+1:]
	return name[:strings.IndexAny(name, `="`)]
}

// isDotenv reports whether a file holds a project's settings, one to a line.
func isDotenv(file string) bool { return strings.HasPrefix(path.Base(file), ".env") }

// settings returns the lines of a secret file that such a pattern finds. Each is
// what a variable of that name would be, but an address may hold a password.
func settings(pattern string) (out data) {
	for name := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return strings.ContainsRune(`^=\|()`, r) }) {
		value := anything
		if isSecretVariable(strings.ToUpper(name)) || anyOf(nameWords(name), secretSearchWords+" "+addressWords) {
			value = secretVariable(name)
		}
		value.variable = name
		out = out.and(value)
	}
	return out
}

// findsPlainSettings reports whether each alternative of a pattern ends in the
// name of a setting that is no secret, as PORT and ^DB_HOST= do.
func findsPlainSettings(pattern string) bool {
	return !slices.ContainsFunc(strings.Split(pattern, "|"), func(alternative string) bool {
		words := nameWords(alternative)
		isAddress := strings.HasSuffix(" "+strings.Join(words, " "), " base url")
		isPlain := len(words) > 0 && oneOf(words[len(words)-1], plainSettings) || isAddress
		return !isPlain || strings.ContainsAny(alternative, "?*{")
	})
}
