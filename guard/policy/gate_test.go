package policy

import (
	"strings"
	"testing"
	"time"
)

func TestGateSettings(t *testing.T) {
	p, err := Parse("p.yaml", []byte("gate:\n  ask: 0.6\n  trusted_hosts: ['*.example.com']\n  model: {url: 'http://localhost:1/v1', timeout: 2s}\n"))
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
