package reconcile

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tracekit/internal/glob"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// suggest writes the narrowest addition to an agent's profile that would allow a
// stray. One that is under nothing is an effect of the agent's own process.
func suggest(a *action.Agent, s action.Stray) string {
	addition := struct {
		Name         string          `yaml:"name"`
		Writes       profile.Paths   `yaml:"writes,omitempty"`
		Housekeeping []*profile.Rule `yaml:"housekeeping,omitempty"`
	}{Name: a.Profile.Name}
	rule := &profile.Rule{Name: s.Under}
	switch {
	case s.Kind == sensor.Control || s.Under == profile.UnderAgent && s.Kind != sensor.Exec:
		return ""
	case s.Kind == sensor.Exec:
		rule = execRule(&s.Effect, s.Under)
	}
	if rule == nil {
		return ""
	}
	switch {
	case sensor.NetworkKinds.Has(s.Kind):
		rule.Connects = profile.Texts{profile.NewText(s.Addr)}
	case sensor.FileKinds.Has(s.Kind):
		for _, path := range slices.Compact([]string{s.Path, cmp.Or(s.To, s.Path)}) {
			if rest := a.Account.Files.InHome(path); rest != "" {
				path = "~" + rest
			}
			if pattern, err := profile.NewPath(glob.Quote(path)); err == nil {
				rule.Writes = append(rule.Writes, pattern)
			}
		}
	}
	if s.Under == "" {
		addition.Writes = rule.Writes
	} else {
		addition.Housekeeping = []*profile.Rule{rule}
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if encoder.Encode(addition) != nil {
		return ""
	}
	return text.String()
}

// maxSuggested is the length beyond which a command is no habit worth a rule.
const maxSuggested = 512

func execRule(fx *sensor.Effect, under string) *profile.Rule {
	words := slices.Clone(profile.Words(fx))
	if len(words) == 0 {
		return nil
	}
	words[0] = files.Base(words[0])
	rule := &profile.Rule{Name: "local " + words[0], Under: []string{under}}
	if script, ok := shell.Script(fx.Argv); ok {
		if len(script) > maxSuggested {
			return nil
		}
		rule.Script = profile.Texts{profile.NewText(strings.TrimSpace(script))}
		return rule
	}
	for i, word := range words {
		if word == "" || word == "..." || strings.ContainsAny(word, wordBreaks+"{") {
			words[i] = "*"
		}
	}
	pattern, err := profile.NewArgv(strings.Join(words, " "))
	if err != nil || len(strings.Join(words, " ")) > 8*maxSuggested {
		return nil
	}
	rule.Run = profile.Argvs{pattern}
	return rule
}
