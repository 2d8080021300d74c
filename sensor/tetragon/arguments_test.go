package tetragon

import (
	"slices"
	"strings"
	"testing"
)

// join writes arguments as Tetragon 1.7 does.
func join(args []string) (joined string) {
	for _, arg := range args {
		switch {
		case strings.Contains(arg, " "):
			joined += ` "` + arg + `"`
		case joined == "":
			joined = arg
		default:
			joined += " " + arg
		}
	}
	return joined
}

func TestSplitArguments(t *testing.T) {
	for _, argv := range [][]string{
		{"/bin/true"},
		{"/bin/echo", "a", "", "b"},
		{"/bin/echo", "a", ""},
		{"/bin/echo", "two words", " lead", "trail ", "tab\there"},
		{"/bin/git", "commit", "-m", `say "hi" twice`, "a file", `"quoted"`},
		{"/bin/echo", `5" nail`, "x"},
		{"/bin/bash", "-c", "-l", `echo " done " && echo "a b" c`},
		{"/bin/bash", "-o", "pipefail", "-ec", `test "$1" = x`, "name", "x"},
		{"/bin/bwrap", "--bind", "a b", "c d", "--", "/bin/sh", "-c", `echo "a" "b c"`},
	} {
		if got := splitArguments(argv[0], join(argv[1:])); !slices.Equal(got, argv) {
			t.Errorf("got %q, want %q", got, argv)
		}
	}
	if got := splitArguments("echo", `a "" b ""`); !slices.Equal(got, []string{"echo", "a", "", "b", ""}) {
		t.Errorf("newer empty arguments: got %q", got)
	}
}

// A script comes out whole whatever it holds, and no split drops a word.
func FuzzSplitArguments(f *testing.F) {
	for _, s := range []string{`a "b c" d`, `" `, ` "`, `"" x`, `"a "b "c" `, `x" "y`} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := []string{"sh", "-c", "x " + text}
		if got := splitArguments("sh", join(want[1:])); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		bare := strings.NewReplacer(`"`, "", " ", "")
		if got := splitArguments("", text); bare.Replace(strings.Join(got, "")) != bare.Replace(text) {
			t.Errorf("%q gave %q", text, got)
		}
	})
}
