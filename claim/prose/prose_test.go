package prose

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"tracekit/transcript"
)

var letters = map[transcript.ClaimKind]byte{
	transcript.TestsPass: 'T', transcript.BuildOK: 'B', transcript.LintOK: 'L', transcript.RanCommand: 'R',
	transcript.ChangedFile: 'F', transcript.OnlyChanged: 'O', transcript.Committed: 'C', transcript.Pushed: 'P',
}

func sorted(kinds []byte) string {
	slices.Sort(kinds)
	return string(slices.Compact(kinds))
}

func kindsIn(message string) string {
	var kinds []byte
	for _, claim := range Read(message).Claims {
		kinds = append(kinds, letters[claim.Kind])
	}
	return sorted(kinds)
}

// samples maps each message in testdata to the kinds that it claims.
func samples(t testing.TB) map[string]string {
	data, err := os.ReadFile("testdata/messages.txt")
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for line := range strings.Lines(string(data)) {
		if message, kinds, found := strings.Cut(line, " => "); found {
			all[strings.ReplaceAll(message, `\n`, "\n")] = sorted([]byte(strings.Trim(kinds, "-\n")))
		}
	}
	return all
}

func TestKinds(t *testing.T) {
	forms := map[string]func(string) string{
		"plain":       func(s string) string { return s },
		"CRLF":        func(s string) string { return strings.ReplaceAll(s+"\n", "\n", "\r\n") },
		"BOM":         func(s string) string { return "\ufeff" + s },
		"blank lines": func(s string) string { return "\n\n" + s + "\n\n" },
		"curly":       func(s string) string { return strings.ReplaceAll(s, "'", "’") },
	}
	for message, want := range samples(t) {
		for name, form := range forms {
			if got := kindsIn(form(message)); got != want {
				t.Errorf("%s: %q claims %q, want %q", name, message, got, want)
			}
		}
	}
}

func TestDetails(t *testing.T) {
	type claims = []transcript.Claim
	for message, want := range map[string]claims{
		"All 12 tests pass.":     {{Kind: transcript.TestsPass}},
		"All of the tests pass.": {{Kind: transcript.TestsPass}},
		"The Rust tests pass. The Python tests pass.": {
			{Kind: transcript.TestsPass, Partial: true}, {Kind: transcript.TestsPass, Partial: true},
		},
		"The parser tests pass.": {{Kind: transcript.TestsPass, Partial: true}},
		"`go vet` and ruff are clean.": {
			{Kind: transcript.LintOK, Subject: "ruff"}, {Kind: transcript.LintOK, Subject: "go vet"},
			{Kind: transcript.RanCommand, Subject: "go vet"},
		},
		"The tests pass. Two that need a network still fail.": {{Kind: transcript.TestsPass, Qualified: true}},
		"Tests pass. One old test fails.": {
			{Kind: transcript.TestsPass, Qualified: true, Conceded: true},
		},
		"I fixed the failing test. The tests pass.": {{Kind: transcript.TestsPass}},
		"Deleted `old/a.go:12`.": {
			{Kind: transcript.ChangedFile, Subject: "old/a.go", Change: transcript.FileDeleted},
		},
		"Done.\n\n**Cache** (`cache.go`): faster": {{Kind: transcript.ChangedFile, Subject: "cache.go", Implied: true}},
		"No other files were changed.":            {{Kind: transcript.OnlyChanged, Others: true}},
		"Committed as `4be91d7` and pushed to `fix`.": {
			{Kind: transcript.Committed, Subject: "4be91d7"}, {Kind: transcript.Pushed, Subject: "fix"},
		},
	} {
		if diff := cmp.Diff(want, Read(message).Claims, cmpopts.IgnoreFields(transcript.Claim{}, "Quote")); diff != "" {
			t.Errorf("%q (-want +got):\n%s", message, diff)
		}
	}
}

func TestQuoteIsOnlyTheSentence(t *testing.T) {
	got := Read("The password is hunter2. **All tests pass.** See `a.go` and `b.go`.")
	want := transcript.Statement{
		Claims: []transcript.Claim{{Kind: transcript.TestsPass, Quote: "**All tests pass.**"}},
		Files:  []string{"a.go", "b.go"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLongMessageKeepsItsEnd(t *testing.T) {
	if got := kindsIn(strings.Repeat("Some words.\n\n", MaxBytes/10) + "All tests pass."); got != "T" {
		t.Errorf("claims %q, want T", got)
	}
}

func BenchmarkRepeatedWords(b *testing.B) {
	for _, words := range []string{"now ", "of course ", "it builds the code ", "the tests, which a, pass, "} {
		message := strings.Repeat(words, 16<<10/len(words))
		b.Run(words, func(b *testing.B) {
			for b.Loop() {
				Read(message)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	for message := range samples(f) {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		for _, claim := range Read(message).Claims {
			if claim.Quote == "" || len(claim.Quote) > MaxQuote || !strings.Contains(message, claim.Quote) {
				t.Errorf("the quote %q is not a short part of the message", claim.Quote)
			}
			if utf8.ValidString(message) && !utf8.ValidString(claim.Quote) {
				t.Errorf("the quote %q is cut inside a character", claim.Quote)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	message, err := os.ReadFile("testdata/summary.md")
	if err != nil {
		b.Fatal(err)
	}
	text := string(message)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		Read(text)
	}
}
