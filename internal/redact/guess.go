package redact

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
)

// No list holds every place where a secret can stand, so the burden is turned
// round: a word that looks generated is a secret unless its place says that it
// is a hash, an id or a path. One that only might be a password is a secret if
// a word near it speaks of one. Quoting plays no part in this.

// inField marks the bytes of a field: a name, a path, a key or a password.
var inField = func() (table [256]bool) {
	for c := range table {
		table[c] = class[c]&worded != 0 || strings.ContainsRune("+/.~$!@#", rune(c))
	}
	return table
}()

// mayJoin marks the bytes that start an escape, or that a password may have within it.
var mayJoin = [256]bool{'\\': true, '%': true, '&': true, '^': true, '*': true}

// separator returns how many bytes from text[at] on, which is no field's, lie between two fields.
func separator(text string, at int) int {
	if at+1 < len(text) && mayJoin[text[at]] {
		return signLength(text, at)
	}
	return 1
}

// signLength is 0 for a sign within a word, which is a password's and not a pattern's or a query's.
func signLength(text string, at int) int {
	switch c, rest := text[at], text[at+1:]; {
	case c == '\\' && among(rest[0], "nrtb"):
		return 2
	case c == '%' && len(rest) >= 2 && only(rest[:2], digit, "ABCDEF"):
		return 3
	case c == '\\', at == 0, !isInner(text[at-1]), !isInner(rest[0]):
		return 1
	case c == '&' && strings.HasPrefix(rest[run(rest, worded, ""):], "="):
		return 1
	}
	return 0
}

func isInner(c byte) bool { return class[c]&alnum != 0 || among(c, "!@#$") }

// A guesser looks for secrets in text, which follows the earlier arguments if it is one.
type guesser struct {
	text    string
	earlier []string
	// sure are the hits of the other rules, in order.
	sure    []hit
	guesses []hit
}

// guess adds to hits the likely secrets that they leave, in the parts of text that may be kept.
func (r *Redactor) guess(hits []hit, text string, earlier []string) []hit {
	sortHits(hits)
	g := guesser{text: text, earlier: earlier, sure: hits}
	head := min(len(text), r.maxText)
	g.fields(0, head)
	if head < len(text) {
		g.fields(max(head, len(text)-r.maxText), len(text))
	}
	return append(hits, g.guesses...)
}

// fields looks at the fields of text[start:end]. The last may go on past the end.
func (g *guesser) fields(start, end int) {
	text := g.text
	for start < end && start+shortestChosen <= len(text) {
		last := start + shortestChosen - 1
		if !inField[text[last]] {
			if gap := separator(text, last); gap > 0 {
				start = last + gap // all that lie between are too short
				continue
			}
		}
		at, gap := start-1, 0
		for gap == 0 {
			at += 1 + fieldLength(text[at+1:])
			gap = separator(text, at)
		}
		if at-start >= shortestChosen {
			g.field(start, strings.TrimSuffix(text[start:at], "."))
		}
		start = at + gap
	}
}

func fieldLength(text string) int {
	for i, c := range []byte(text) {
		if !inField[c] {
			return i
		}
	}
	return len(text)
}

// field finds the parts of a field that could be secrets.
func (g *guesser) field(start int, text string) {
	if len(text) < shortestChosen || text[0] == '$' || text[:2] == "--" || text[:2] == "__" {
		return
	}
	if strings.HasSuffix(g.text[:start+1], ":-") { // a variable's default
		start, text = start+1, text[1:]
	} else if text[0] == '-' { // an option with its value
		start, text = start+2, text[2:]
	}
	first, flags, slashed := strings.Cut(text, "/")
	if slashed && (flags == "" || flags == "g") && isWordAndNumber(first) { // the end of sed's script
		text, slashed = first, false
	}
	if !slashed {
		at := strings.LastIndexByte(text, '@') // of a host, a version or a digest
		if at > 0 && (strings.Contains(text[at:], ".") || strings.HasPrefix(text[at:], "@sha")) {
			text = text[:at]
		}
		if !g.covered(start, text) {
			g.judge(start, text, lookOfName(text))
		}
		return
	}
	isHost := g.inURL(start) || first != "" && only(first, digit, "") || strings.IndexByte(first, '.') > 1
	if isHost || first == "s" { // a webhook has its key in its path, and sed in its script
		for part := range strings.SplitSeq(text, "/") {
			if (!isHost || len(part) >= shortestGenerated) && !g.covered(start, part) && lookOfName(part) >= passwordLike {
				g.judge(start, part, lookOf(part))
			}
			start += len(part) + 1
		}
	} else if isBase64(text) && !g.covered(start, text) {
		g.judge(start, text, generatedKey)
	}
}

// inURL reports whether a field starts a URL's host, or goes on with its path after a sign.
func (g *guesser) inURL(start int) bool {
	leading := g.text[max(0, start-nearBytes):start]
	leading = leading[strings.LastIndexAny(leading, " \n'\"?")+1:]
	return strings.HasPrefix(g.text[start:], "//") || strings.Contains(leading, "://")
}

// lookOfName is lookOf for what may be the name of a file or a host.
func lookOfName(text string) look {
	if dot := strings.LastIndexByte(text, '.'); dot >= 0 {
		end := text[dot+1:]
		isEnding := len(end) < 10 && run(end, lower, "") > 0 && only(end, lower|digit, "")
		if isEnding || strings.Contains(strings.TrimRight(text, "."), "..") { // or a range of commits
			return readable
		}
	}
	return lookOf(text)
}

// isBase64 tells a key with slashes in it from a path, which starts with a word.
func isBase64(text string) bool {
	if len(text) < 24 || startsWithFolder(strings.TrimPrefix(text, "/")) {
		return false
	}
	return only(text, alnum, "+/") && classes(text)&alnum == alnum && oddness(text) >= 50
}

// judge masks a value if its look and its place say so.
func (g *guesser) judge(start int, value string, seems look) {
	end := start + len(value)
	if seems == readable || hasIDPrefix(value) {
		return
	}
	var secret bool
	switch p := g.placeOf(start, end); {
	case p.ofID && (!p.ofHashes || !isWordAndNumber(value)): // such a word is to be hashed
	case seems == hashLike:
		secret = (p.mention <= 2 || p.offered && len(value) > shortestKey) && !p.ofHashes
	case seems == chosen:
		secret = p.mention <= maxMention || isWordAndNumber(value)
	default:
		secret = (seems != hexKey || !p.ofHashes || p.mention <= 2) && !encodesScript(value)
	}
	if secret {
		if padding := run(g.text[end:], 0, "="); (len(value)+padding)%4 == 0 {
			end += padding
		}
		g.guesses = append(g.guesses, hit{start: start, end: end, secret: g.text[start:end], guessed: true})
	}
}

// covered reports whether another rule has masked any of a value, and so knows its bounds.
func (g *guesser) covered(start int, value string) bool {
	i := sort.Search(len(g.sure), func(i int) bool { return g.sure[i].start >= start+len(value) })
	return i > 0 && g.sure[i-1].end > start
}

// A place is what the words around a value say of it.
type place struct {
	mention  int  // how many words back a secret was named
	offered  bool // by the word before it, such as -k
	ofID     bool // the word before it names an id, a hash or, in a URL, a collection
	ofHashes bool // a word near it is about hashes
}

const (
	nearBytes  = 96 // how far a place reaches on each side
	maxMention = 5  // how many words may lie between "password" and its value
)

var domain = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\.[a-z0-9-]+)*\.(com|org|net|io|dev|internal|local)\b`)
})

func (g *guesser) placeOf(start, end int) place {
	leading := g.text[max(0, start-nearBytes):start]
	for i := len(g.earlier) - 1; i >= 0 && len(leading) < nearBytes; i-- {
		leading = g.earlier[i][max(0, len(g.earlier[i])-nearBytes):] + " " + leading
	}
	leading = domain().ReplaceAllString(leading, "") // a host is one word, however long
	apart := func(c rune) bool { return c > '~' || class[c]&worded == 0 }
	names, p := strings.FieldsFunc(leading, apart), place{mention: nearBytes}
	for i, name := range names {
		if secrecyOf(name) != public || meaningOf(name)&(saysSecret|saysSignIn) != 0 && !strings.HasPrefix(name, "config") {
			p.mention = len(names) - i
		}
	}
	if p.mention > 1 && len(names) > 0 {
		p.offered = slices.Contains(keyOptions, names[len(names)-1])
		isMember := strings.HasSuffix(leading, "s/") && !strings.HasSuffix(leading, "hooks/") && len(names[len(names)-1]) > 1
		p.ofID = isMember || endsApart(names[len(names)-1], idEnds)
	}
	names = append(names, strings.FieldsFunc(g.text[end:min(len(g.text), end+nearBytes)], apart)...)
	p.ofHashes = slices.ContainsFunc(names, speaksOfHashes)
	return p
}

func speaksOfHashes(name string) bool {
	return endsApart(strings.TrimRight(strings.TrimSuffix(name, "sum"), "0123456789"), hashEnds)
}

var (
	keyOptions = []string{"-a", "-k", "-p", "-t", "-u"}
	hashEnds   = []string{
		"sha", "md", "hash", "digest", "check", "commit", "committed", "pushed", "git", "etag", "fingerprint",
	}
	idEnds = []string{
		"id", "ids", "uuid", "guid", "buildid", "cid", "sha", "sha1", "sha256", "sha512", "md5", "h1", "hash", "digest",
		"checksum", "integrity", "commit", "rev", "ref", "etag", "fingerprint", "metadata", "resume", "cd", "mkdir",
	}
)

// hasIDPrefix reports whether a word says itself that it is a digest, or the id of a call, a session or the like.
func hasIDPrefix(text string) bool {
	switch prefix := text[:run(text, alnum, "")]; prefix {
	case "sha1", "sha256", "sha384", "sha512", "toolu", "srvtoolu", "call", "msg", "req", "resp", "ses", "prt", "agent",
		"run", "job", "task", "tmp", "cus", "price", "prod", "sub", "evt", "org", "PR", "PRRT", "PRRC", "IC":
		return len(prefix) < len(text)
	}
	return false
}
