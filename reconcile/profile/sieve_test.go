package profile

import (
	"strings"
	"testing"

	"tracekit/internal/glob"
)

// Each pattern gives a path that it matches, one beside that and one below it.
func TestSieveAgreesWithItsLists(t *testing.T) {
	fill := strings.NewReplacer("**", "/a/b", "*", "x", "?", "y")
	for _, p := range Builtin() {
		for _, list := range []Paths{p.Setup, p.Startup, p.Transcripts, p.Writes} {
			var sieve Sieve
			sieve.Add(list)
			for _, pattern := range list {
				for _, choice := range pattern.glob.Choices {
					path := strings.ReplaceAll(fill.Replace(choice.Text), "//", "/")
					if pattern.glob.InHome {
						path = "/home/dev" + path
					}
					for _, path := range []string{path, path + "~", path + "/c"} {
						home := glob.InHome(path)
						if got := sieve.Match(path, home); got != list.Match(path, home) {
							t.Errorf("%s: the sieve says %v of %s", p.Name, got, path)
						}
					}
				}
			}
		}
	}
}
