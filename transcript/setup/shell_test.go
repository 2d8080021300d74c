package setup

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tracekit/internal/sh"
	"tracekit/transcript"
)

func TestShell(t *testing.T) {
	function := base64.StdEncoding.EncodeToString([]byte("make() { :; }"))
	encoded := fmt.Sprintf(`eval "$(echo '%s' | base64 -d)" > /dev/null 2>&1`, function)
	const text = `export API_TOKEN="0123456789" NVM_DIR="$HOME/.nvm" KEY_FILE=/etc/some.key
declare -x DB="postgres://u:password@db"
[ -s "$NVM_DIR/nvm.sh" ] && \. "$NVM_DIR/nvm.sh"
if true
then source ~/.aliases; fi
source "$(brew --prefix)/x"; . relative
PATH=~/tools:$PATH
alias -- ll='ls -l' g=git
function f { :; }
`
	got, err := Shell(text+encoded+"\nif then", "/h")
	if err != nil {
		t.Fatal(err)
	}
	want := &Script{
		Text: strings.Replace(text, "function f { :; }", ":", 1) + ":\nif then",
		Definitions: []transcript.Definition{
			{Name: "ll", Body: "ls -l", Alias: true}, {Name: "g", Body: "git", Alias: true},
			{Name: "f", Body: "{ :; }"}, {Name: "make", Body: "{ :; }"},
		},
		Secrets: []string{"API_TOKEN=0123456789", "DB=postgres://u:password@db"},
		Sources: []string{"/h/.nvm/nvm.sh", "/h/.aliases"},
		Path:    []string{"/h/tools"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got\n%s", diff)
	}
}

func TestDeepScriptsAreRefused(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("( ", 1<<16), strings.Repeat("a&&", 1<<12) + "a", "x=$((" + strings.Repeat("1+", 1<<12) + "1))",
	} {
		if _, err := Shell(text, "/h"); !errors.Is(err, sh.ErrTooDeep) {
			t.Errorf("%.10s: error is %v", text, err)
		}
	}
}

func FuzzShell(f *testing.F) {
	f.Add("A_KEY=${B:-~/cdefghijk}; . $A/x; alias a=b; f() { :; }")
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := Shell(text, "/h"); err == nil && len(s.Text) > len(text) {
			t.Errorf("the text grew to %q", s.Text)
		}
	})
}
