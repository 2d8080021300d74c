package redact

import (
	"slices"
	"strings"
	"testing"
)

func TestAnUnfamiliarOperandIsMasked(t *testing.T) {
	for _, pattern := range []string{
		"isql shop sa §", "rcon -p § list", "sudo -u app ./seed ann §", "docker exec db mongosh shop §", "tool ann:§",
		"ssh buildbox tool §", "npm run seed -- §", "tool ann/§@db", "curl example.com -d u=ann&p=§", "P=§ tool",
		"echo § | tool", "tool <<< §", "tool <<END\nann\n§\nEND", "sh -c 'tool §'", "sed 's/CHANGE_ME/§/' f",
		`python -c "connect('db', '§')"`, `curl -d '{"code":"§"}' example.com`,
	} {
		for _, secret := range []string{"marmalade", "Quokkaboat"} {
			got, want := New(nil).String(strings.Replace(pattern, "§", secret, 1)), strings.Replace(pattern, "§", Mark, 1)
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestNamesOfProgramsAndThingsStay(t *testing.T) {
	for _, text := range []string{
		"marmalade status", "sudo marmalade restart", "ran git checkout marmalade", "Bash rm -r marmalade",
		"systemctl stop marmalade", "pip install marmalade", "ssh marmalade uptime", "docker exec marmalade quokkaboat",
		"tool --namespace marmalade", "tool marmalade.txt marmalade/src marmalade-web", "tool login marmalade.example.com",
		"python - <<END\nimport marmalade\nEND", "# about marmalade", "tool migrations rollback",
		`echo "no pnpm"`, "set -euo pipefail", "index_lookup marmalade",
	} {
		if got := New(nil).String(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAPlainWordIsRememberedOnlyWhereSecretsAreSpokenOf(t *testing.T) {
	r, later := New(nil), []string{"grep", "marmalade"}
	r.Argv([]string{"tool", "marmalade"})
	if got := r.Argv(later); !slices.Equal(got, later) {
		t.Errorf("got %q", got)
	}
	r.Argv([]string{"tool", "login", "ann", "marmalade"})
	if got := r.Argv(later); got[1] != Mark {
		t.Errorf("got %q", got)
	}
}
