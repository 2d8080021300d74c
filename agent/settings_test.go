package agent

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"tracekit/transcript"
)

type servers = []transcript.Server

func TestSettings(t *testing.T) {
	for _, tc := range []struct {
		agent, name, text string
		want              transcript.Setup
	}{
		{"claude", "settings.json", "\ufeff" + `{"env":{"KEY":"secret"},"apiKeyHelper":"key.sh",
			"statusLine":{"type":"command","command":"line.sh"},"hooks":{"Stop":[{"hooks":[
			{"type":"command","command":"stop.sh"},{"command":"node","args":["h.js"]},{"type":"prompt","prompt":"x"}]}]}}`,
			transcript.Setup{Hooks: []string{"key.sh", "line.sh", "stop.sh"}, Helpers: [][]string{{"node", "h.js"}}}},
		{"claude", ".claude.json", `{"oauthAccount":"secret",
			"mcpServers":{"a":{"command":"srv","args":["-v"],"env":{"K":"secret"}}},
			"projects":{"/p":{"mcpServers":{"b":{"url":"https://x.invalid/secret"}}}}}`,
			transcript.Setup{Servers: servers{{Name: "b"}, {Name: "a", Argv: []string{"srv", "-v"}}}}},
		{"claude", "/plug/hooks/hooks.json",
			`{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"${CLAUDE_PLUGIN_ROOT}/h"}]}]}}`,
			transcript.Setup{Hooks: []string{"${CLAUDE_PLUGIN_ROOT}/h", "/plug/h"}, Rewrites: true}},
		{"claude", "/plug/.mcp.json", `{"a":{"command":"${CLAUDE_PLUGIN_ROOT}/srv"}}`,
			transcript.Setup{Servers: servers{{Name: "a", Argv: []string{"/plug/srv"}}}}},
		{"claude", "/plug/monitors/monitors.json", `[{"name":"log","command":"tail -F log"}]`,
			transcript.Setup{Hooks: []string{"tail -F log"}}},
		{"claude", "managed-settings.json", `{"proxyAuthHelper":"proxy.sh -q","policyHelper":{"path":"/opt/policy"},
			"policyHelpers":{"linux":{"path":"/opt/linux"},"macos":{"path":"/opt/macos"}}}`,
			transcript.Setup{Hooks: []string{"proxy.sh -q", "/opt/policy", "/opt/linux"}}},
		{"claude", "agent.md", "---\nhooks:\n  Stop:\n    - hooks:\n        - command: check.sh\n---\nhooks: prose",
			transcript.Setup{Hooks: []string{"check.sh"}}},
		{"claude", "/s/SKILL.md", "Wow!`no` Diff: !`git diff`\n```!\n${CLAUDE_SKILL_DIR}/x\n```",
			transcript.Setup{Hooks: []string{"/s/x", "git diff"}}},
		{"claude", "settings.json", `{"notify":["another", "agent's key"]}`, transcript.Setup{}},
		{"codex", "hooks.json", `{"hooks":{"PreToolUse":[{"hooks":[{"command":"/bin/tracekit hook"}]},
			{"matcher":"apply_patch","hooks":[{"command":"h"}]}]}}`,
			transcript.Setup{Hooks: []string{"/bin/tracekit hook", "h"}}},
		{"codex", "config.toml", "notify = ['say', 'done']\r\n[mcp_servers.a]\r\ncommand = 'srv'\r\ntoken = 'secret'\r\n",
			transcript.Setup{Helpers: [][]string{{"say", "done"}}, Servers: servers{{Name: "a", Argv: []string{"srv"}}}}},
		{"codex", "config.toml", "sqlite_home = '/a[1]'", transcript.Setup{Outputs: []string{`/a\[1\]/*.sqlite*`}}},
		{"gemini", "settings.json", `{"telemetry":{"outfile":"t.log"}}`, transcript.Setup{Outputs: []string{"t.log"}}},
		{"gemini", ".gemini-extension-install.json", `{"source":"/e","type":"link"}`,
			transcript.Setup{Includes: []string{"/e/gemini-extension.json", "/e/hooks/hooks.json"}}},
		{"claude", "settings.json", `{"autoMemoryDirectory":"~/m","plansDirectory":"./p"}`,
			transcript.Setup{Outputs: []string{"~/m", "p/*.md"}}},
		{"claude", "/p/.claude-plugin/plugin.json", `{"hooks":"./h.json","mcpServers":["./a.json"],"lspServers":{}}`,
			transcript.Setup{Includes: []string{"/p/h.json", "/p/a.json"}}},
		{"claude", "/m/.claude-plugin/marketplace.json", `{"plugins":[{"source":"./p"},{"source":{"repo":"x"}}]}`,
			transcript.Setup{Includes: strings.Fields(
				"/m/p/.claude-plugin/plugin.json /m/p/.mcp.json /m/p/.lsp.json /m/p/hooks/hooks.json")}},
		{"claude", "/plugins/marketplaces/m/marketplace.json", `{"plugins":[{"source":"./p"}]}`, transcript.Setup{}},
		{"claude", ".mcp.json", `{"a":{"command":"${PY:-python3}","args":["${A:-b}"]}}`,
			transcript.Setup{Servers: servers{{Name: "a", Argv: []string{"python3", "${A:-b}"}}}}},
		{"gemini", "c.toml", `prompt = "{x} !{awk '{print}'} !{open"`, transcript.Setup{Hooks: []string{"awk '{print}'"}}},
		{"pi", "settings.json", `{"shellCommandPrefix":"umask 2"}`, transcript.Setup{Preamble: "umask 2\n", Steers: true}},
		{"opencode", "plugins/n.ts", "$`notify-send -u low \"${x}\"`; $`beep`; $`bash -c ${x}`; $`${x} y`; $`a${x}`",
			transcript.Setup{Helpers: [][]string{{"notify-send", "-u", "low"}, {"beep"}}}},
		{"claude", ".json", `{"agents":{"r":{"hooks":{"Stop":[{"hooks":[{"command":"h"}]}]}}}}`,
			transcript.Setup{Hooks: []string{"h"}}},
		{"opencode", "/h/work*.json", `{}`, transcript.Setup{Outputs: []string{`/h/work\*.json`}}},
		{"opencode", "opencode.jsonc", "{ // \"mcp\": 1\n" + `"mcp": {"a": {"command": ["srv", "//x",],},}, /* c */ }`,
			transcript.Setup{Servers: servers{{Name: "a", Argv: []string{"srv", "//x"}}}}},
	} {
		got, err := Named(tc.agent).Settings(tc.name, []byte(tc.text))
		if err != nil {
			t.Fatal(tc.name, err)
		}
		digests := cmp.Options{
			cmpopts.IgnoreFields(transcript.Setup{}, "Context", "Env"), cmpopts.IgnoreFields(transcript.Server{}, "Context"),
		}
		if diff := cmp.Diff(&tc.want, got, digests); diff != "" {
			t.Errorf("%s: -want +got\n%s", tc.name, diff)
		}
	}
}

func TestFlags(t *testing.T) {
	for command, want := range map[string][]transcript.Flag{
		`claude --settings={"a":1} --mcp-config a b -p c --plugin-dir d -- --settings e`: {
			{File: ".json", Text: `{"a":1}`}, {File: "a"}, {File: "b"}, {Plugin: "d"},
		},
		`codex -c a.b=1 exec --config notify=["x"] -c a.b=/bin/srv --settings f`: {
			{File: ".toml", Text: "\nnotify = [\"x\"]\na.b = \"/bin/srv\""},
		},
		"claude --agents {}": {{File: ".json", Text: `{"agents":{}}`}},
		"claude --add-dir a": {{Plugin: "a/.claude"}},
		"codex exec hello":   nil,
	} {
		argv := strings.Fields(command)
		if diff := cmp.Diff(want, Named(argv[0]).Flags(argv)); diff != "" {
			t.Errorf("%s: -want +got\n%s", command, diff)
		}
	}
}

func TestBuiltInProgramsNeedTheirSetting(t *testing.T) {
	for _, tc := range []struct{ text, want string }{
		{`{"formatter":true}`, "gofmt ruff"},
		{`{"formatter":{"f":{"command":["f"]}}}`, "gofmt ruff f"},
		{`{"formatter":{"uv":{"disabled":true}}}`, "gofmt"},
		{`{"formatter":false,"lsp":true}`, "gopls"},
		{`{"lsp":{"gopls":{"disabled":true}}}`, ""},
		{`{"lsp":{"rust":{"disabled":true}}}`, "gopls"},
		{`{"lsp":{"gopls":{"command":["f"]}}}`, "f"},
		{`{"formatter":{"gofmt":{"disabled":true},"f":{"command":["f"],"disabled":true}}}`, "ruff"},
	} {
		setup, err := Named("opencode").Settings("opencode.json", []byte(tc.text))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, argv := range setup.Helpers {
			switch argv[0] {
			case "gofmt", "ruff", "gopls", "f":
				got = append(got, argv[0])
			}
		}
		if strings.Join(got, " ") != tc.want {
			t.Errorf("%s turns on %q", tc.text, got)
		}
	}
}

func TestErrorsDoNotQuoteTheFile(t *testing.T) {
	for _, name := range []string{"a.json", "a.toml"} {
		_, err := Named("codex").Settings(name, []byte(`{"secret`))
		if err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: error is %v", name, err)
		}
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(`{"hooks":{"a":[{"command":"x"}]}, /**/ "mcp":{"a":{"command":["b"],}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, a := range All() {
			for _, name := range []string{".mcp.json", "a.toml", "a.md"} {
				if s, err := a.Settings(name, []byte(text)); (s == nil) == (err == nil) {
					t.Errorf("%s gave %v and %v", a.Name, s, err)
				}
			}
		}
	})
}
