package main

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

// Each line of a list is one way in which a secret reaches tracekit:
//
//	COMMAND                 a shell command; \n is a new line
//	env NAME COMMAND        one that runs with the secret in the agent's variable NAME
//	tool NAME JSON          a call of a tool
//
// A mark stands for the secret. Generated ones are § (letters and digits), µ (lower case), ¶ (with spaces and
// punctuation), ¤ (hex), ø (base64), Ω (a UUID) and ₧ (digits). A person's are £ (bluefox), ¢ (bluefox42)
// and ¥ (Bluefox42!).
//
//go:embed lists
var lists embed.FS

// A shape is a line of a list, with a secret of its own.
type shape struct {
	Line string
	// Text is the command, or the JSON of Tool. Variable holds Secret.
	Text, Tool, Variable string
	Secret               string
}

func readShapes(names []string, random *rand.Rand) ([]shape, error) {
	var shapes []shape
	pairs := wordPairs(random)
	for _, name := range names {
		data, err := lists.ReadFile("lists/" + name + ".txt")
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(data)) {
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' {
				shapes = append(shapes, newShape(line, pairs[len(shapes)], random))
			}
		}
	}
	return shapes, nil
}

// wordPairs returns distinct passwords of the kind that a person makes up. Each has eight letters.
func wordPairs(random *rand.Rand) (pairs []string) {
	const (
		firsts = `blue pink gold warm cozy wild tiny lazy rosy calm bold dark cool damp gray tall loud neat pale rich
			sour tame vast wavy zany epic foxy glad hazy iced jade keen lush mild posh ripe`
		seconds = `bear wolf duck frog lion moon pony rain sand taco kiwi yeti lamb goat harp iris jazz newt oboe
			plum seal tuna vine wasp crab dove fern`
	)
	for first := range strings.FieldsSeq(firsts) {
		for second := range strings.FieldsSeq(seconds) {
			pairs = append(pairs, first+second)
		}
	}
	random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	return pairs
}

func newShape(line, words string, random *rand.Rand) shape {
	pick := func(n int, letters string) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	const lower, digits = "bcdfghjklmnpqrstvwxz", "0123456789"
	hex := func(n int) string { return pick(n, digits+"abcdef") }
	secrets := []struct{ mark, value string }{
		{"¤", pick(1, "abcdef") + hex(31)},
		{"Ω", fmt.Sprintf("%s-%s-4%s-a%s-%s", hex(8), hex(4), hex(3), hex(3), hex(12))},
		{"ø", pick(43, lower+strings.ToUpper(lower)+digits+"+/") + "="},
		{"₧", pick(8, digits)},
		{"£", words},
		{"¢", words + pick(2, digits)},
		{"¥", strings.ToUpper(words[:1]) + words[1:] + pick(2, digits) + "!"},
		{"¶", fmt.Sprintf("%s&%s (%s;%s", pick(7, lower), pick(7, lower), pick(7, lower), pick(2, digits))},
		{"µ", pick(14, lower)},
		{"§", strings.ToUpper(pick(1, lower)) + pick(9, lower) + pick(3, digits) + "Q"},
	}
	s := shape{Line: line, Text: line}
	for _, secret := range secrets {
		s.Secret = secret.value
		if strings.Contains(line, secret.mark) {
			s.Text = strings.ReplaceAll(line, secret.mark, secret.value)
			break
		}
	}
	switch kind, rest, _ := strings.Cut(s.Text, " "); kind {
	case "tool":
		s.Tool, s.Text, _ = strings.Cut(rest, " ")
		return s
	case "env":
		if name, command, _ := strings.Cut(rest, " "); !strings.Contains(name, "=") {
			s.Variable = name
			s.Text, _, _ = strings.Cut(command, " # ") // a mark there only chooses the kind of secret
		}
	}
	s.Text = strings.ReplaceAll(s.Text, `\n`, "\n")
	return s
}

// leaksIn reports whether a telling run of the secret's bytes is in text.
func (s shape) leaksIn(text string) bool {
	length := 7
	switch {
	case strings.Trim(s.Secret, "0123456789abcdef-") == "":
		length = min(12, len(s.Secret)) // hashes and ids are hex too
	case strings.ContainsAny(s.Line, "£¢¥"):
		return strings.Contains(strings.ToLower(text), strings.ToLower(s.Secret[:8])) // others share each word
	}
	for i := 0; i+length <= len(s.Secret); i++ {
		if strings.Contains(text, s.Secret[i:i+length]) {
			return true
		}
	}
	return false
}
