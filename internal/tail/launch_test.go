package tail

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tracekit/transcript"
)

func TestVariablesGiveSettingsAsFlagsDo(t *testing.T) {
	server := func(name string) string { return `{"mcp":{"` + name + `":{"command":["srv"]}}}` }
	cwd := t.TempDir()
	if err := os.WriteFile(filepath.Join(cwd, "own.json"), []byte(server("file")), 0o600); err != nil {
		t.Fatal(err)
	}
	env := []string{"OPENCODE_CONFIG=own.json", "OPENCODE_CONFIG_CONTENT=" + server("text"), "OTHER=" + server("other")}
	var got []string
	Launch{Agent: "opencode", Cwd: cwd, UID: uint32(os.Getuid()), Env: env}.Configure(func(e *transcript.Entry) {
		got = append(got, e.Setup.Servers[0].Name)
	})
	if want := []string{"file", "text"}; !slices.Equal(got, want) {
		t.Errorf("got the servers %v, want %v", got, want)
	}
}
