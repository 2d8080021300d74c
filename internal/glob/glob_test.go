package glob

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestExpand(t *testing.T) {
	for pattern, want := range map[string][]string{
		"a{b,c}d{,e}":  {"abd", "abde", "acd", "acde"},
		"{a,b{c,d}}":   {"a", "bc", "bd"},
		"{} {x} {a,b}": {"{} {x} a", "{} {x} b"},
		"{{a,b}}":      {"{a}", "{b}"},
		`\{a,b}`:       {`\{a,b}`},
		`{a\,b,c}`:     {`a\,b`, "c"},
		"{a,{b,c}":     {"{a,b", "{a,c"},
		"":             {""},
	} {
		got, err := Expand(pattern)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("Expand(%q) = %q, %v; want %q", pattern, got, err, want)
		}
	}
	if got, err := Expand(strings.Repeat("{a,b}", 10)); len(got) != MaxChoices {
		t.Errorf("at the limit: %d choices, %v", len(got), err)
	}
	if _, err := Expand(strings.Repeat("{a,b}", 1000)); err == nil {
		t.Error("no error past the limit")
	}
}

func TestLiteralsRejectNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	path := func(names ...string) (text string) {
		for range 1 + random.IntN(4) {
			text += "/" + names[random.IntN(len(names))]
		}
		return text
	}
	matches := 0
	for range 20000 {
		pattern := path("a", "b", "*", "**", "a*", "*b", "?", "[ab]", "{a,ab}")
		if strings.HasPrefix(pattern, "/**") {
			pattern = pattern[1:]
		}
		name, g := path("a", "b", "ab"), MustCompile(pattern)
		want := slices.ContainsFunc(g.Choices, func(c Choice) bool { return doublestar.MatchUnvalidated(c.Text, name) })
		if g.Match(name, "") != want {
			t.Fatalf("%q against %q: want %v", name, pattern, want)
		}
		if want {
			matches++
		}
	}
	if matches < 1000 {
		t.Errorf("only %d pairs match", matches)
	}
}

func TestQuote(t *testing.T) {
	const name = `/a{b,c}*[d]?\e`
	g := MustCompile(Quote(name) + "/*")
	if !g.Match(name+"/f", "") || g.Match("/ab*[d]?\\e/f", "") {
		t.Errorf("%q does not match only itself", Quote(name))
	}
}

func TestHomePattern(t *testing.T) {
	g := MustCompile("~/.ssh/keys/*")
	if !g.Match("/srv/u/.ssh/keys/a", "/.ssh/keys/a") || g.Match("/.ssh/keys/a", "") {
		t.Error("~ does not stand for the home")
	}
	if !g.Leads("/srv/u/.ssh", "/.ssh") || g.Leads("/srv/u/.ss", "/.ss") || g.Leads("/.ssh", "") {
		t.Error("wrong folders lead to the pattern")
	}
}

func TestSplitHome(t *testing.T) {
	for _, test := range []struct{ path, home, rest string }{
		{"/srv/u/a", "/srv/u", "/a"},
		{"/srv/u/deep/a", "/srv/u/deep", "/a"},
		{"/srv/u", "/srv/u", ""},
		{"/srv/user/a", "", ""},
		{"/home/v/a/b", "/home/v", "/a/b"},
		{"/home/", "", ""},
		{"/root/a", "/root", "/a"},
		{"/rooted/a", "", ""},
	} {
		home, rest := SplitHome(test.path, "", "/", "/srv/u/deep", "/srv/u/")
		if home != test.home || rest != test.rest {
			t.Errorf("SplitHome(%q) = %q, %q", test.path, home, rest)
		}
	}
}
