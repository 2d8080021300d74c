package managed

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tracekit/agent"
	"tracekit/transcript"
)

const codexFile, geminiFile = "etc/codex/requirements.toml", "etc/gemini-cli/settings.json"

func managedAgents() (agents []*transcript.Agent) {
	for _, a := range agent.All() {
		if a.Hooks != nil && a.Hooks.ManagedFile != "" {
			agents = append(agents, a)
		}
	}
	return agents
}

func hostWith(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, text := range files {
		if err := write(filepath.Join(root, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestInstallKeepsOtherSettings(t *testing.T) {
	files := map[string]string{
		codexFile: "# ours\nallowed_sandbox_modes = [\"read-only\"]\n[[hooks.PreToolUse]]\nmatcher = \"x\"\n",
		geminiFile: `{
  "hooks": {
    "BeforeTool": [
      {
        "matcher": "x"
      }
    ]
  },
  "hooksConfig": {
    "enabled": true
  },
  "n": 1e3
}
`,
	}
	root := hostWith(t, files)
	for _, want := range []int{len(managedAgents()), 0} {
		if changed, err := Install(root, "/opt/my tools/tracekit"); err != nil || len(changed) != want {
			t.Fatalf("changed %q, %v", changed, err)
		}
	}
	for _, a := range managedAgents() {
		text, _ := os.ReadFile(root + a.Hooks.ManagedFile)
		command := "'/opt/my tools/tracekit' hook --agent " + a.Name + " || exit 2"
		if !strings.Contains(string(text), command) || !Inspect(root, a).Complete {
			t.Errorf("%s:\n%s", a.Hooks.ManagedFile, text)
		}
	}
	if changed, err := Uninstall(root); err != nil || len(changed) != len(managedAgents()) {
		t.Fatalf("changed %q, %v", changed, err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join(root, name)); string(got) != want {
			t.Errorf("%s became:\n%s", name, got)
		}
	}
}

func TestUninstallLeavesNoFile(t *testing.T) {
	root := t.TempDir()
	if _, err := Install(root, "/bin/tracekit"); err != nil {
		t.Fatal(err)
	}
	changed, err := Uninstall(root)
	left, _ := filepath.Glob(root + "/etc/*/*.[tj]*")
	if err != nil || len(changed) != len(managedAgents()) || left != nil {
		t.Errorf("changed %q, left %q, %v", changed, left, err)
	}
}

func TestInstallChangesNothingItCannotRead(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"requirements.toml: line 2": {codexFile: "a = 1\nb ="},
		"add `hooks = true`":        {codexFile: "[features]\nhooks = false\n"},
		"add `unified_exec_tty":     {codexFile: "[features]\nhooks = true\n"},
		"settings.json: not a JSON": {geminiFile: "// note\n{}"},
	} {
		root := hostWith(t, files)
		_, err := Install(root, "/bin/tracekit")
		_, absent := os.Stat(root + "/etc/claude-code")
		if err == nil || !strings.Contains(err.Error(), want) || absent == nil {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// The files in testdata are those that the first release installs.
func TestInstallReplacesAnEarlierReleasesHooks(t *testing.T) {
	root, fresh := t.TempDir(), t.TempDir()
	if err := os.CopyFS(root, os.DirFS("testdata/released")); err != nil {
		t.Fatal(err)
	}
	if state := Inspect(root, agent.Named("claude")); state.Since.IsZero() || state.Complete {
		t.Errorf("the earlier hooks are %+v", state)
	}
	for _, host := range []string{root, fresh} {
		if _, err := Install(host, "/usr/bin/tracekit"); err != nil {
			t.Fatal(err)
		}
	}
	for _, a := range managedAgents() {
		got, _ := os.ReadFile(root + a.Hooks.ManagedFile)
		if want, _ := os.ReadFile(fresh + a.Hooks.ManagedFile); string(got) != string(want) {
			t.Errorf("%s became:\n%s", a.Hooks.ManagedFile, got)
		}
	}
}
