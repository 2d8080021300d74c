package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const codexFile, geminiFile = "etc/codex/requirements.toml", "etc/gemini-cli/settings.json"

func hostWith(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, text := range files {
		if err := writeManaged(filepath.Join(root, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestInstallKeepsOtherSettings(t *testing.T) {
	files := map[string]string{
		codexFile:  "# ours\nallowed_sandbox_modes = [\"read-only\"]\n[[hooks.PreToolUse]]\nmatcher = \"x\"\n",
		geminiFile: "{\n  \"hooks\": {\n    \"BeforeTool\": [\n      {\n        \"matcher\": \"x\"\n      }\n    ]\n  },\n  \"hooksConfig\": {\n    \"enabled\": true\n  },\n  \"n\": 1e3\n}\n",
	}
	root := hostWith(t, files)
	for _, want := range []int{3, 0} {
		if changed, err := Install(root, "/opt/my tools/tracekit"); err != nil || len(changed) != want {
			t.Fatalf("changed %q, %v", changed, err)
		}
	}
	for _, file := range managedFiles() {
		if text, _ := os.ReadFile(root + file.path); strings.Count(string(text), "'/opt/my tools/tracekit' hook") != 2 {
			t.Errorf("%s:\n%s", file.path, text)
		}
	}
	if changed, err := Uninstall(root); err != nil || len(changed) != 3 {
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
	if left, _ := filepath.Glob(root + "/etc/*/*.[tj]*"); err != nil || len(changed) != 3 || left != nil {
		t.Errorf("changed %q, left %q, %v", changed, left, err)
	}
}

func TestInstallChangesNothingItCannotRead(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"requirements.toml: line 2": {codexFile: "a = 1\nb ="},
		"add `hooks = true`":        {codexFile: "[features]\nhooks = false\n"},
		"settings.json: not a JSON": {geminiFile: "// note\n{}"},
	} {
		root := hostWith(t, files)
		_, err := Install(root, "/bin/tracekit")
		if _, absent := os.Stat(root + "/etc/claude-code"); err == nil || !strings.Contains(err.Error(), want) || absent == nil {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
