package redact

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
)

// A look is what a word seems to be, wherever it stands. The later it comes, the less its place need say.
type look int

const (
	readable     look = iota // a name, a number or a date
	hashLike                 // a commit's hash or a UUID, as some keys are too
	chosen                   // a word with a number or a sign, as people choose passwords
	passwordLike             // the same, in both cases
	hexKey                   // long, and in hex
	generatedKey             // no person would write it
)

// The shortest words that have each look.
const (
	shortestChosen    = 8
	shortestGenerated = 12
	shortestKey       = 20
)

// signs are what passwords are decorated with, and names are not.
const signs = "!@#%^&*"

// commonPairs has, for each letter, a bit for those that commonly follow it in English and in code.
var commonPairs = func() (pairs [32]uint32) {
	for first, letters := range [26]string{
		"bcdfgiklmnprstuvwxy", "aeilorsu", "acehiklorstuy", "adegilorsuvy", "abcdefghilmnopqrstuvwxy", "aefilorstuy",
		"aeghilnorsu", "aeiortu", "abcdefglmnoprstvxz", "eu", "eis", "adeilostuvy", "abeimopsu", "acdefgiklnoprstuvy",
		"abcdefgiklmnoprstuvw", "aehiloprstu", "u", "acdefgiklmnoprstuvwy", "acehiklmnopstuwy", "acdefhilmnoprstuy",
		"abcdefgilmnoprst", "aeio", "aehinors", "ceipt", "einps", "ei",
	} {
		for _, second := range letters {
			pairs[first+1] |= 1 << (second % 32)
		}
	}
	return pairs
}()

// oddness returns the percentage of a word's neighbouring letters and digits that would not be neighbours
// within an English word or a number. It is about 15 for a name in code, and 70 for generated text.
func oddness(text string) int {
	odd, pairs := 0, 0
	for i := 1; i < len(text); i++ {
		a, b := class[text[i-1]]&alnum, class[text[i]]&alnum
		if a == 0 || b == 0 {
			continue
		}
		pairs++
		continues := a == b || a == upper && b == lower
		if !continues || a != digit && text[i-1] != text[i] && commonPairs[text[i-1]%32]&(1<<(text[i]%32)) == 0 {
			odd++
		}
	}
	return 100 * odd / max(pairs, 1)
}

// lookOf judges a word that is no path, file or host.
func lookOf(text string) look {
	all := classes(text) & alnum
	isDate := all == upper|digit && only(text, digit, "-.TZ")
	if len(text) < shortestChosen || all&(lower|upper) == 0 || isDate {
		return readable
	}
	if digits := strings.TrimPrefix(text, "0x"); only(digits, digit, "abcdefABCDEF-") {
		return lookOfHex(digits)
	}
	const ulid = 26
	if len(text) == ulid && all == upper|digit && text[0] == '0' {
		return hashLike
	}
	most, isOdd := readable, len(text) >= shortestKey && oddness(text) >= 50
	if !only(text, lower|upper|joiner, ".") {
		most = lookOfChosen(text, all)
	}
	if isOdd && all&digit != 0 {
		most = max(most, chosen) // a licence key, or the name of a pod
	}
	// A key may have dashes in it, or be joined to a vendor's prefix.
	for rest := text; rest != "" && len(text) >= shortestGenerated; {
		part := rest[:run(rest, alnum, signs+"$")]
		if isOdd && classes(part)&(lower|upper) == lower|upper {
			return generatedKey
		}
		if len(part) == len(text) || len(part) >= 16 {
			most = max(most, lookOfPart(part))
		}
		rest = rest[min(len(rest), len(part)+1):]
	}
	return most
}

func lookOfHex(digits string) look {
	const commit, uuid = 40, 36
	switch dashes := strings.Count(digits, "-"); {
	case dashes == 4 && len(digits) == uuid:
		return hashLike
	case dashes > 1 || oddness(digits) < 15:
		return readable
	case len(digits) < shortestKey || len(digits) == commit:
		return hashLike
	}
	return hexKey
}

// lookOfPart judges a run with no dashes, dots or the like in it.
func lookOfPart(text string) look {
	if digits := len(text) - len(strings.TrimRight(text, "0123456789abcdef")); digits >= shortestKey {
		return lookOfHex(text[len(text)-digits:])
	}
	// Names are odder when they are short, or have words in both cases.
	limit := 40
	if classes(text)&alnum == lower|upper || len(text) < shortestKey {
		limit = 50
	}
	if oddness(text) >= limit {
		return generatedKey
	}
	return readable
}

// lookOfChosen tells a password that a person thought of from a name in code. A name has many words,
// or a number that is well known or ends a word, as hmacSHA256, parseOAuth2Token and api_v2 have.
func lookOfChosen(text string, all uint8) look {
	signed, numbered := strings.ContainsAny(strings.TrimLeft(text, signs), signs), false
	words := min(1, run(text, lower, ""))
	for at := 1; at < len(text); at++ {
		if class[text[at-1]]&upper != 0 && class[text[at]]&lower != 0 {
			words++
		}
		number := text[at : at+run(text[at:], digit, "")]
		if number == "" {
			continue
		}
		inWord, rest := class[text[at-1]]&(lower|upper) != 0, text[at+len(number):]
		spells := inWord && among(number[0], "013") && run(rest, lower, "") > 0 // as the 0 of w0rd does
		closes := len(rest) <= 2 && (inWord && len(number) > 1 || all == alnum && (inWord || len(number) > 1))
		numbered = numbered || (spells || closes) && !isWellKnownNumber(number)
		at += len(number)
	}
	numbered = numbered || run(text, lower|upper, "") >= shortestChosen && isWordAndNumber(text) // unlike aarch64
	isName := words > 2 || strings.Count(text, "_") > 1 || strings.ContainsAny(text, ".+") ||
		class[text[len(text)-2]]&upper != 0 && !signed
	switch {
	case !signed && (!numbered || words > 3):
		return readable
	case signed && numbered && all == alnum:
		return generatedKey
	case all != alnum || isName:
		return chosen
	}
	return passwordLike
}

// isWordAndNumber reports whether text has the commonest form of a chosen password, as Summer2024! has.
func isWordAndNumber(text string) bool {
	letters := run(text, lower|upper, "")
	rest := text[letters:]
	if at := strings.LastIndexByte(rest, '@'); at > 0 && run(rest[at+1:], lower, "") > 0 {
		rest = rest[:at] // a host follows
	}
	if n := len(rest) - 1; n > 0 && class[rest[n]]&upper != 0 {
		rest = rest[:n] // a capital, added to meet a rule
	}
	isWord := letters >= 6 && classes(text[1:letters])&upper == 0
	return isWord && only(rest, digit, signs+"$") && len(strings.Trim(rest, signs+"$")) >= 2
}

func isWellKnownNumber(number string) bool {
	switch number {
	case "16", "32", "64", "128", "256", "384", "512", "1024", "2048", "4096", "25519", "8601", "3339":
		return true
	}
	return false
}

// looksGenerated reports whether a whole value looks like a password or a key, and unlike a name or a path.
func looksGenerated(text string) bool {
	if len(text) < shortestChosen || class[text[0]]&joiner != 0 || isPath(text) || placeholder(text) {
		return false
	}
	seems := lookOf(text)
	isField := only(strings.TrimRight(text, "="), worded, signs+"$+~")
	return isField && (seems >= passwordLike || seems != readable && len(text) >= 16)
}

// encodesScript reports whether a word is a script or a sentence in base64 or hex, which a reader needs to see.
func encodesScript(text string) bool {
	if strings.HasPrefix(text, "H4sI") { // gzip
		return true
	}
	text = text[:min(len(text), 256)]
	decoded, err := hex.DecodeString(text)
	if err != nil {
		decoded, err = base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(text))
	}
	script := strings.TrimSpace(strings.ReplaceAll(string(decoded), "\x00", "")) // PowerShell's is in UTF-16
	isBinary := func(c rune) bool { return c == '\uFFFD' || c < ' ' && c != '\n' && c != '\r' && c != '\t' }
	const shortest = 12 // fewer bytes are often printable by chance, as those of a short password are
	if err != nil || len(script) < shortest || strings.ContainsFunc(script[:len(script)-3], isBinary) {
		return false
	}
	return (classes(script)&ends != 0 || strings.Contains(script, "${")) && !Holds(script)
}
