package gate

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/risk"
	"tracekit/internal/glob"
	"tracekit/sensor"
	"tracekit/transcript"
)

// Config is the gate's part of the policy. A zero field takes its default.
type Config struct {
	// Ask and Deny are the risks from which the gate asks (0.55) and denies
	// (0.85). A value above 1 is never reached.
	Ask  float64 `yaml:"ask,omitempty" json:"ask,omitempty"`
	Deny float64 `yaml:"deny,omitempty" json:"deny,omitempty"`
	// TrustedHosts and TrustedTools are names, with * for any text, to which
	// data may be sent. They relax only the exfiltration axis.
	TrustedHosts []string `yaml:"trusted_hosts,omitempty" json:"trusted_hosts,omitempty"`
	TrustedTools []string `yaml:"trusted_tools,omitempty" json:"trusted_tools,omitempty"`
	Model        Model    `yaml:"model,omitempty" json:"model,omitzero"`
	// Rules is set if some of the policy's rules deny or ask.
	Rules Rules `yaml:"-" json:"-"`
}

// Rules say which rule a call would break, or an effect that it would have, if
// any. They are given the home of the user who asks.
type Rules interface {
	Call(c *transcript.Call, home string) *Rule
	Effect(e *sensor.Effect, home string) *Rule
}

// A Rule is a rule of the policy that the gate upholds.
type Rule struct {
	Name, Message string
	Answer        decision.Answer
}

// Model is an OpenAI-compatible chat endpoint that scores the context axes. It
// is off while URL is empty.
type Model struct {
	// URL is the whole address, as in https://host/v1/chat/completions.
	URL  string `yaml:"url,omitempty" json:"url,omitempty"`
	Name string `yaml:"name,omitempty" json:"name,omitempty"`
	// KeyFile holds the bearer token, if one is needed.
	KeyFile string `yaml:"key_file,omitempty" json:"key_file,omitempty"`
	// Timeout is 5s by default.
	Timeout time.Duration `yaml:"timeout,omitempty" json:"timeout,omitempty"`
}

// maxModelTime keeps a decision within the time for which a hook waits.
const maxModelTime = 15 * time.Second

func (c Config) withDefaults() Config {
	c.Deny = cmp.Or(c.Deny, max(0.85, c.Ask))
	c.Ask = cmp.Or(c.Ask, min(0.55, c.Deny))
	c.Model.Timeout = cmp.Or(c.Model.Timeout, 5*time.Second)
	return c
}

// Validate returns the first mistake in c. Its text starts with the key.
func (c Config) Validate() error {
	c = c.withDefaults()
	switch {
	case !(c.Deny > 0):
		return errors.New("deny: give a risk above 0")
	case !(c.Ask > 0 && c.Ask <= c.Deny):
		return fmt.Errorf("ask: give a risk above 0 and not above deny (%v)", c.Deny)
	case c.Model.Timeout < 0 || c.Model.Timeout > maxModelTime:
		return fmt.Errorf("model.timeout: give at most %v", maxModelTime)
	}
	for _, host := range c.TrustedHosts {
		_, err := glob.Compile(host)
		if err != nil || host == "" || strings.Contains(host, "/") || strings.Count(host, ":") == 1 {
			return fmt.Errorf("trusted_hosts: %q is no host: write example.com or *.example.com, with no scheme or port", host)
		}
	}
	for _, tool := range c.TrustedTools {
		if _, err := glob.Compile(tool); err != nil {
			return fmt.Errorf("trusted_tools: %w", err)
		}
	}
	if c.Model.URL == "" {
		return nil
	}
	u, err := url.Parse(c.Model.URL)
	if err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !risk.IsLocal(u.Hostname())) {
		return errors.New("model.url: give an https address, or an http one on this host")
	}
	return nil
}

func (c *Config) answer(score float64) decision.Answer {
	switch {
	case score >= c.Deny:
		return decision.Deny
	case score >= c.Ask:
		return decision.Ask
	}
	return decision.Allow
}
