package reconcile

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// suggest writes the narrowest addition to a profile that would allow a deed.
// An empty s.under means a deed of the agent's own process. first is the
// program that an outsider's deed came from.
func (u *user) suggest(p *profile.Profile, first profile.Image, s stray) string {
	addition := struct {
		Name         string          `yaml:"name"`
		Writes       profile.Paths   `yaml:"writes,omitempty"`
		Housekeeping []*profile.Rule `yaml:"housekeeping,omitempty"`
	}{Name: p.Name}
	rule := &profile.Rule{Name: s.under}
	switch {
	case s.Kind == sensor.Control || s.under == profile.UnderAgent && s.Kind != sensor.Exec:
		return ""
	case s.Kind == sensor.Exec:
		rule = execRule(&s.Effect, s.under)
	case s.under == profile.UnderLauncher && first.Effect != nil:
		rule = execRule(first.Effect, s.under)
	}
	if rule == nil {
		return ""
	}
	switch {
	case sensor.NetworkKinds.Has(s.Kind):
		rule.Connects = profile.Texts{profile.NewText(s.Addr)}
	case sensor.FileKinds.Has(s.Kind):
		for _, path := range slices.Compact([]string{s.Path, cmp.Or(s.To, s.Path)}) {
			if rest := u.inHome(path); rest != "" {
				path = "~" + rest
			}
			if pattern, err := profile.NewPath(profile.Literal(path)); err == nil {
				rule.Writes = append(rule.Writes, pattern)
			}
		}
	}
	if s.under == "" {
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
	words[0] = baseName(words[0])
	rule := &profile.Rule{Name: "local " + words[0], Under: []string{under}}
	if script, ok := shell.Script(fx.Argv); ok && under != profile.UnderLauncher {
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
