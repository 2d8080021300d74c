package redact

import (
	"strings"
	"testing"
)

func TestASentenceLosesTheValueNearASecretsName(t *testing.T) {
	for _, sentence := range []string{
		"I created the admin user with password § and all tests pass.", "Updated `.env` with the new API key (`§`).",
		"Updated `seed.py` (login: admin / §).", "Updated `.env` with **password:** §", "The token is now §.",
		"| `DB_PASSWORD` | § | updated |",
	} {
		for _, secret := range []string{"Tr0ub4dor-x9", "sunshine42", "9f8c1d2e7a6b4c3d8e5f0a1b2c3d4e5f", generated(24)} {
			if got := New(nil).Sentence(strings.ReplaceAll(sentence, "§", secret)); strings.Contains(got, secret) {
				t.Error(got)
			}
		}
	}
}

func TestSentencesAboutSecretsStayReadable(t *testing.T) {
	for _, text := range []string{
		"Fixed the token check; committed as `4be91d7c02`.", "The password is hashed in `pbkdf2_v2.py`.",
		"The token is read by `parseOAuth2Token`.", "The key is now hmacSHA256, since v1.22.3.",
		`git commit -m "Fix password reset token expiry"`,
	} {
		if got := New(nil).Sentence(text); got != text {
			t.Errorf("%s\nbecame\n%s", text, got)
		}
	}
}
