package sensitive

import (
	"testing"

	"tracekit/internal/field"
	"tracekit/internal/glob"
)

func TestEveryPatternIsAGlobWithAStart(t *testing.T) {
	for _, name := range Names() {
		for _, pattern := range Group(name) {
			if _, err := glob.Compile(pattern); err != nil || !field.HasAnyPrefix(pattern, "/", "~/", "./", "**/") {
				t.Errorf("%s: %q: %v", name, pattern, err)
			}
		}
	}
}

func TestHowAPathStandsToAPattern(t *testing.T) {
	const pattern = "/logs/*/*/deep/**/a-*.log"
	for file, want := range map[string]relation{
		"/logs": above, "/logs/x": above, "/logs/x/y": apart, "/logs/x/y/deep": covered, "/logs/x/y/deep/any": covered,
		"/lo*/x/y/d??p": covered, "/logs/x/y/other": apart, "/logsx": apart, "/": apart,
	} {
		if got := compare(pattern, file); got != want {
			t.Errorf("%s: got %d, want %d", file, got, want)
		}
	}
}
