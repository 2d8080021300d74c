package redact

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestValuesOfTheEnvironmentAreMaskedAnywhere(t *testing.T) {
	key, odd := generated(20), `it's a "pass" & 1`
	r := New(nil)
	r.Environment([]string{
		"API_KEY=" + key, "DB_PASSWORD=" + odd, "DATABASE_URL=postgres://me:inurl4567@db/x", "SMTP_PASS=sunflower",
		"POSTGRES_PASSWORD=postgres", "TOKEN_FILE=/run/token1", "EDITOR=vim-2024x",
	})
	for text, want := range map[string]string{
		"sed s/A/" + key + "/ f":                                      "sed s/A/[masked]/ f",
		"/tmp/x" + key + ".txt":                                       "/tmp/x[masked].txt",
		"grep " + quoters[1](odd):                                     "grep '[masked]'",
		"curl x?q=" + url.QueryEscape(odd):                            "curl x?q=[masked]",
		"tool " + base64.StdEncoding.EncodeToString([]byte(key))[:24]: "tool [masked]",
		"tool inurl4567":                                              "tool [masked]",
		"tool sunflower sunflowers /srv/sunflower/x":                  "tool [masked] [masked]s /srv/sunflower/x",
		"psql -U postgres /run/token1 vim-2024x":                      "psql -U postgres /run/token1 vim-2024x",
	} {
		if got := r.String(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAKnownValueIsMaskedWhereAShellSplitIt(t *testing.T) {
	r := New(nil)
	r.Environment([]string{"BACKUP_PASSPHRASE=red fox runs", "DBPASS=sunflower", "CARD_PIN=402917", "LED_PIN=13"})
	got := r.Argv([]string{"tool", "-xred", "fox", "runs", "", "fox", "/tmp/a-sunflower", "402917", "13"})
	want := []string{"tool", "-x" + Mark, Mark, Mark, "", "fox", "/tmp/a-" + Mark, Mark, "13"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAValueOnceMaskedStaysMasked(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	r := New([]byte("key"))
	r.Environment([]string{"FIRST_TOKEN=" + generated(11)})
	for n := range maxKnown * 3 / 4 {
		value := fmt.Sprintf("q%dx%x", n, random.Uint64())[:8+random.IntN(8)]
		before := strings.Repeat("y", random.IntN(7))
		if got := r.String("echo " + value + "; PASSWORD=" + value); strings.Contains(got, value) {
			t.Fatalf("in one text: %s", got)
		}
		if got := r.Argv([]string{"grep", before + value}); !strings.HasPrefix(got[1], before+"[masked"+r.digest(value)) {
			t.Fatalf("%s in a later one: %q", value, got)
		}
	}
	if got := r.String(generated(11)); !strings.HasPrefix(got, "[masked") || len(r.known.values) > maxKnown+3 {
		t.Errorf("with %d values known, the first gives %s", len(r.known.values), got)
	}
}

func TestASecretVariableIsLearnedFromWhereItExpands(t *testing.T) {
	value := generated(14)
	for script, child := range map[string][]string{
		`. ./.env; grep -rF "$API_KEY" .`:          {"ugrep", "-G", "-rF", value, "."},
		`sed -i "s/A/${DB_PASSWORD}/" f 2>&1`:      {"sed", "-i", "s/A/" + value + "/", "f"},
		`tool "$(cat ~/.vault-token)" > out`:       {"/usr/bin/tool", value},
		`T_TOKEN=$(login); curl "x/$T_TOKEN/list"`: {"curl", "x/" + value + "/list"},
	} {
		r := New(nil)
		r.Argv([]string{"bash", "-c", "eval " + quoters[1](script)})
		other := []string{"cat", "-n", "file2024name"}
		if got := r.Argv(other); !slices.Equal(got, other) {
			t.Errorf("after %s: %q", script, got)
		}
		if got := strings.Join(r.Argv(child), " "); strings.Contains(got, value) {
			t.Errorf("after %s: %s", script, got)
		}
	}
}
