package risk

import (
	"regexp"
	"strings"
	"sync"
)

// The scripts and patterns that print the names in a file of settings, and none of their values.
var (
	jqNames  = lazyPattern(`^(\.[\w.]*\|)?(keys(_unsorted)?(\[\])?|length|type|empty)$`)
	awkNames = lazyPattern(`^(!?/[^/]*/)?\{print\$1("[^"]*")?\}$`)
	// A match of plain words holds nothing that the pattern did not.
	plainWords = lazyPattern(`^([\w|()^=]|\\[|()])+$`)
	// A match from the start of a line that cannot pass an = holds only the name.
	leadingName = lazyPattern(`^\^([\w()*+?]|\\[w()+]|\[(A-Z|a-z|0-9|\w|\[:(alnum|alpha|upper):\])+\]|\[\^#?=#?\])+=?$`)
)

// lazyPattern compiles a pattern on first use, as most calls of the hook need none.
func lazyPattern(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}

// printsOnlyNames reports whether a script for sed, awk, jq or yq leaves every value out.
func printsOnlyNames(program, script string, opts options) bool {
	switch program {
	case "sed":
		return strings.HasPrefix(script, "s") && strings.Contains(script, "=.*") && !strings.ContainsAny(script, `&\`)
	case "jq", "yq":
		return jqNames(script)
	}
	return opts.first("-F").text == "=" && awkNames(script)
}

// matchesOnlyNames reports whether the part of a line that a pattern matches holds no value.
func matchesOnlyNames(pattern string) bool { return plainWords(pattern) || leadingName(pattern) }
