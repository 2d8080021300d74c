package setup

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tracekit/transcript"
)

func TestConfig(t *testing.T) {
	type servers = []transcript.Server
	for _, tc := range []struct {
		name, text string
		want       transcript.Setup
	}{
		{"settings.json", "\ufeff" + `{"env":{"KEY":"secret"},"apiKeyHelper":"key.sh","statusLine":{"type":"command","command":"line.sh"},
			"hooks":{"Stop":[{"hooks":[{"type":"command","command":"stop.sh"},{"command":"node","args":["h.js"]},{"type":"prompt","prompt":"x"}]}]}}`,
			transcript.Setup{Hooks: []string{"key.sh", "line.sh", "stop.sh"}, Helpers: [][]string{{"node", "h.js"}}}},
		{".claude.json", `{"oauthAccount":"secret","mcpServers":{"a":{"command":"srv","args":["-v"],"env":{"K":"secret"}}},
			"projects":{"/p":{"mcpServers":{"b":{"url":"https://x.invalid/secret"}}}}}`,
			transcript.Setup{Servers: servers{{Name: "a", Argv: []string{"srv", "-v"}}, {Name: "b"}}}},
		{"/plug/hooks/hooks.json", `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"${CLAUDE_PLUGIN_ROOT}/h"}]}]}}`,
			transcript.Setup{Hooks: []string{"${CLAUDE_PLUGIN_ROOT}/h", "/plug/h"}, Rewrites: true}},
		{"hooks.json", `{"hooks":{"PreToolUse":[{"hooks":[{"command":"/bin/tracekit hook"}]},{"matcher":"apply_patch","hooks":[{"command":"h"}]}]}}`,
			transcript.Setup{Hooks: []string{"/bin/tracekit hook", "h"}}},
		{"/plug/.mcp.json", `{"a":{"command":"${CLAUDE_PLUGIN_ROOT}/srv"}}`, transcript.Setup{Servers: servers{{Name: "a", Argv: []string{"/plug/srv"}}}}},
		{"config.toml", "notify = ['say', 'done']\r\n[mcp_servers.a]\r\ncommand = 'srv'\r\nbearer_token = 'secret'\r\n",
			transcript.Setup{Helpers: [][]string{{"say", "done"}}, Servers: servers{{Name: "a", Argv: []string{"srv"}}}}},
		{"opencode.jsonc", "{ // \"mcp\": 1\n\"mcp\": {\"a\": {\"command\": [\"srv\", \"//x\",],},}, /* c */ \"lspServers\": {\"f\": {\"command\": [\"fmt\", \"$FILE\"]}}}",
			transcript.Setup{Helpers: [][]string{{"fmt", "$FILE"}}, Servers: servers{{Name: "a", Argv: []string{"srv", "//x"}}}}},
		{"agent.md", "---\nhooks:\n  Stop:\n    - hooks:\n        - command: check.sh\n---\nhooks: prose", transcript.Setup{Hooks: []string{"check.sh"}}},
		{"/s/SKILL.md", "Wow!`no` Diff: !`git diff`\n```!\n${CLAUDE_SKILL_DIR}/x\n```", transcript.Setup{Hooks: []string{"/s/x", "git diff"}}},
		{"c.toml", `prompt = "{x} !{awk '{print}'} !{open"`, transcript.Setup{Hooks: []string{"awk '{print}'"}}},
	} {
		got, err := Config(tc.name, []byte(tc.text))
		if err != nil {
			t.Fatal(tc.name, err)
		}
		if diff := cmp.Diff(&tc.want, got); diff != "" {
			t.Errorf("%s: -want +got\n%s", tc.name, diff)
		}
	}
}

func TestBuiltInProgramsNeedTheirSetting(t *testing.T) {
	for text, want := range map[string][]string{
		`{"formatter":true}`:                                                              {"gofmt"},
		`{"formatter":{"f":{"command":["f"]}}}`:                                           {"gofmt", "f"},
		`{"formatter":false,"lsp":true}`:                                                  {"gopls"},
		`{"lsp":{"gopls":{"disabled":true}}}`:                                             nil,
		`{"lsp":{"rust":{"disabled":true}}}`:                                              {"gopls"},
		`{"lsp":{"gopls":{"command":["f"]}}}`:                                             {"f"},
		`{"formatter":{"gofmt":{"disabled":true},"f":{"command":["f"],"disabled":true}}}`: nil,
		`{"lspServers":{}}`:                                                               nil,
	} {
		setup, err := Config("opencode.json", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, argv := range setup.Helpers {
			if name := argv[0]; name == "gofmt" || name == "gopls" || name == "f" {
				got = append(got, name)
			}
		}
		if !cmp.Equal(got, want) {
			t.Errorf("%s turns on %q", text, got)
		}
	}
}

func TestErrorsDoNotQuoteTheFile(t *testing.T) {
	for _, name := range []string{"a.json", "a.toml"} {
		if _, err := Config(name, []byte(`{"secret`)); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: error is %v", name, err)
		}
	}
}

func TestShell(t *testing.T) {
	encoded := fmt.Sprintf(`eval "$(echo '%s' | base64 -d)" > /dev/null 2>&1`, base64.StdEncoding.EncodeToString([]byte("make() { :; }")))
	const text = `export API_TOKEN="0123456789" NVM_DIR="$HOME/.nvm" KEY_FILE=/etc/some.key
declare -x DB="postgres://u:password@db"
[ -s "$NVM_DIR/nvm.sh" ] && \. "$NVM_DIR/nvm.sh"
if true; then source ~/.aliases; fi
source "$(brew --prefix)/x"; . relative
PATH=~/tools:$PATH
alias -- ll='ls -l' g=git
function f { :; }
`
	got, err := Shell(".bashrc", text+encoded+"\nif then", "/h")
	if err != nil {
		t.Fatal(err)
	}
	want := &Script{
		Text:    strings.NewReplacer(`"0123456789"`, "''", `"postgres://u:password@db"`, "''").Replace(text) + "make() { :; }\nif then",
		Names:   []string{"f", "g", "ll", "make"},
		Sources: []string{"/h/.nvm/nvm.sh", "/h/.aliases"},
		Path:    []string{"/h/tools"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got\n%s", diff)
	}
}

func TestDeepScriptsAreRefused(t *testing.T) {
	for _, text := range []string{strings.Repeat("( ", 1<<16), strings.Repeat("a&&", 1<<12) + "a", "x=$((" + strings.Repeat("1+", 1<<12) + "1))"} {
		if _, err := Shell(".bashrc", text, "/h"); !errors.Is(err, errTooDeep) {
			t.Errorf("%.10s: error is %v", text, err)
		}
	}
}

func FuzzSetup(f *testing.F) {
	f.Add(`{"hooks":{"a":[{"command":"x"}]}, /**/ "mcp":{"a":{"command":["b"],}}}`)
	f.Add("A_KEY=${B:-~/cdefghijk}; . $A/x; alias a=b; f() { :; }")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{".mcp.json", "a.toml", "a.md"} {
			if s, err := Config(name, []byte(text)); (s == nil) == (err == nil) {
				t.Errorf("Config gave %v and %v", s, err)
			}
		}
		for _, name := range []string{".bashrc", ".zshrc"} {
			if s, err := Shell(name, text, "/h"); err == nil && len(s.Text) > len(text) {
				t.Errorf("the text grew to %q", s.Text)
			}
		}
	})
}

func TestDisablingRuffOrUVDisablesBoth(t *testing.T) {
	setup, err := Config("opencode.json", []byte(`{"formatter":{"uv":{"disabled":true}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, argv := range setup.Helpers {
		if argv[0] == "ruff" || argv[0] == "uv" {
			t.Errorf("%q is on", argv)
		}
	}
}
