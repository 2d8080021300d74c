package policy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tracekit/guard/gate"
	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/hook"
	"tracekit/guard/gate/risk"
)

func TestGateSettings(t *testing.T) {
	p, err := Parse("p.yaml", []byte("gate:\n  ask: 0.6\n  trusted_hosts: ['*.example.com']\n"+
		"  model: {url: 'http://localhost:1/v1', timeout: 2s}\n"))
	if err != nil || p.Gate.Ask != 0.6 || len(p.Gate.TrustedHosts) != 1 || p.Gate.Model.Timeout != 2*time.Second {
		t.Fatalf("got %+v, %v", p, err)
	}
	for text, want := range map[string]string{
		"gate:\n  deny: 0.5\n  ask: 0.9\n":   "p.yaml:3: gate.ask:",
		"gate:\n  model: {url: 'ftp://x'}\n": "p.yaml:2: gate.model.url:",
		"gate:\n  trusted: [a]\n":            `p.yaml:2: unknown key "trusted"`,
	} {
		if _, err := Parse("p.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

const gatedPolicy = `
events:
  push-to-main: {effect: exec, program: git, argv: "* ... push ... {main,*:main} ..."}
  migration: {effect: change, path: ./migrations/**, by: anyone}
  deploy: [{tool: mcp__cloud__deploy}, {command: "make deploy*"}]
  script: {effect: exec, program: release.py}
rules:
  careful: {never: deploy or migration or script, gate: ask}
  no-push-to-main: {never: push-to-main, gate: deny, message: open a pull request}
`

func TestRulesDenyAndAsk(t *testing.T) {
	g := gate.New(parsed(t, gatedPolicy).Gate)
	shell := func(command string) string { return fmt.Sprintf(`"Bash","tool_input":{"command":%q}`, command) }
	for want, calls := range map[decision.Answer][]string{
		decision.Deny: {
			shell("git push origin main"), shell("make deploy && git push origin HEAD:main"),
			shell(`b=main; sh -c "env A=1 /usr/bin/git -C . push -u origin $b"`), shell("make deploy; rm -rf ~"),
		},
		decision.Ask: {
			shell("make deploy"), shell("echo x >> migrations/1.sql"), shell("rm migrations/1.sql"),
			shell("python3 tools/release.py"), `"mcp__cloud__deploy"`, `"Write","tool_input":{"file_path":"migrations/2.sql"}`,
		},
		decision.Allow: {
			shell("git push origin topic"), shell("git commit -m 'git push origin main'"), shell("cat migrations/1.sql"),
			shell("echo 'git push origin main' > later.sh"),
		},
	} {
		for _, call := range calls {
			e, err := hook.Read(strings.NewReader(`{"cwd":"/home/dev/app","tool_name":`+call+"}"), "")
			if err != nil {
				t.Fatal(err)
			}
			if d := g.Decide(t.Context(), e, "/home/dev", new(risk.History)); d.Answer != want {
				t.Errorf("%s: %s (%s), want %s", call, d.Answer, d.Reason, want)
			}
		}
	}
}

func TestARuleThatTheGateCannotUpholdIsRefused(t *testing.T) {
	const events = "events: {e: {tool: t}, ok: {tool: t, outcome: succeeded}}\nrules:\n  r: "
	for rule, want := range map[string]string{
		"{never: e, gate: block}":                         "gate is one of ask, deny",
		"{never: e and once e, gate: deny}":               "the gate judges each call alone",
		"{precedence: {first: e, second: e}, gate: deny}": "the gate judges each call alone",
		"{never: ok, gate: deny}":                         "the gate cannot tell this",
		"{never: outside-connection, gate: deny}":         "the gate cannot tell this",
	} {
		if _, err := Parse("p.yaml", []byte(events+rule)); err == nil || !strings.HasPrefix(err.Error(), "p.yaml:3: "+want) {
			t.Errorf("%s: got %v, want %s", rule, err, want)
		}
	}
}
