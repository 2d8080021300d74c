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
// A mark stands for the secret: § is a password, ¤ a key in hex, ¶ a password
// with spaces and punctuation, and µ one in lower case.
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
	for _, name := range names {
		data, err := lists.ReadFile("lists/" + name + ".txt")
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(data)) {
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' {
				shapes = append(shapes, newShape(line, random))
			}
		}
	}
	return shapes, nil
}

func newShape(line string, random *rand.Rand) shape {
	pick := func(n int, letters string) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	const lower, digits = "bcdfghjklmnpqrstvwxz", "0123456789"
	secrets := []struct{ mark, value string }{
		{"¤", pick(1, "abcdef") + pick(31, "0123456789abcdef")},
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

// leaksIn reports whether any seven bytes in a row of the secret are in text.
func (s shape) leaksIn(text string) bool {
	const telling = 7
	length := telling
	if strings.Trim(s.Secret, "0123456789abcdef") == "" {
		length = 12 // hashes and ids are hex too
	}
	for i := 0; i+length <= len(s.Secret); i++ {
		if strings.Contains(text, s.Secret[i:i+length]) {
			return true
		}
	}
	return false
}
