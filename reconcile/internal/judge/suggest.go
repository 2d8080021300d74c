package judge

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tracekit/internal/glob"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/describe"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// A suggestion is an addition to an agent's profile.
type suggestion struct {
	Name         string          `yaml:"name"`
	Writes       profile.Paths   `yaml:"writes,omitempty"`
	Housekeeping []*profile.Rule `yaml:"housekeeping,omitempty"`
}

// suggest writes the narrowest addition to an agent's profile that would allow
// some strays, now and on the next launch, or "" if there is none. A stray that
// is under nothing is an effect of the agent's own process.
func (j Judge) suggest(a *action.Agent, strays ...action.Stray) string {
	if j.Unheard {
		return ""
	}
	addition := suggestion{Name: a.Profile.Name}
	for _, s := range strays {
		if s.Under == "" {
			addition.Writes = addPaths(addition.Writes, a, &s.Effect)
			continue
		}
		rule := addition.add(ruleFor(s))
		switch {
		case rule == nil || s.Kind == sensor.Control:
			return ""
		case sensor.NetworkKinds.Has(s.Kind):
			rule.Connects = addText(rule.Connects, anyAddressLike(s.Addr))
		case sensor.FileKinds.Has(s.Kind):
			rule.Writes = addPaths(rule.Writes, a, &s.Effect)
		}
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if encoder.Encode(addition) != nil {
		return ""
	}
	return text.String()
}

// add merges a rule, which may be nil, with any of the same name, and returns the result.
func (s *suggestion) add(rule *profile.Rule) *profile.Rule {
	if rule == nil {
		return nil
	}
	i := slices.IndexFunc(s.Housekeeping, func(r *profile.Rule) bool { return r.Name == rule.Name })
	if i < 0 {
		s.Housekeeping = append(s.Housekeeping, rule)
		return rule
	}
	known := s.Housekeeping[i]
	known.Run, known.Script = addNew(known.Run, rule.Run...), addNew(known.Script, rule.Script...)
	return known
}

// ruleFor returns a rule for the program that had a stray, or nil if none can name it.
func ruleFor(s action.Stray) *profile.Rule {
	switch {
	case s.Kind == sensor.Exec:
		return execRule(&s.Effect, s.Under)
	case s.Program != nil:
		return execRule(s.Program, s.Under)
	case s.Under == profile.UnderAgent:
		return nil
	}
	return &profile.Rule{Name: s.Under}
}

// maxSuggested is the length beyond which a script is not worth a rule.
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
		rule.Script = addText(nil, anyLike(strings.TrimSpace(script)))
		return rule
	}
	for i, word := range words {
		if word == "" || word == "..." || strings.ContainsAny(word, describe.WordBreaks+"{") {
			words[i] = "*"
		} else if i > 0 {
			words[i] = anyLike(word)
		}
	}
	line := strings.Join(words, " ")
	pattern, err := profile.NewArgv(line)
	if err != nil || len(line) > 8*maxSuggested {
		return nil
	}
	rule.Run = profile.Argvs{pattern}
	return rule
}

// volatile finds what differs from one launch to the next: the random end of a
// temporary name, in its one group, or a pid, a time, a version or an id.
var volatile = regexp.MustCompile(strings.Join([]string{
	`(?:tmp|temp)[.-]?([[:alnum:]_]{6,})`,
	`[[:xdigit:]]{8}(?:-[[:xdigit:]]{4,12}){4}`,
	`[[:alnum:]]*(?:\d\d|\d[[:alpha:]]+\d|\d\.\d)[[:alnum:]]*(?:[-.:][[:xdigit:]]+\b)*`,
}, "|"))

// anyLike puts a * in place of each volatile part of a text.
func anyLike(text string) string {
	var pattern strings.Builder
	at := 0
	for _, m := range volatile.FindAllStringSubmatchIndex(text, -1) {
		start := max(m[0], m[2])
		pattern.WriteString(text[at:start] + "*")
		at = m[1]
	}
	return pattern.String() + text[at:]
}

// anyAddressLike keeps what stays the same of an address: a local server's host, or a remote one's port.
func anyAddressLike(addr string) string {
	parsed, err := netip.ParseAddrPort(addr)
	if err != nil {
		return anyLike(addr)
	}
	colon := strings.LastIndexByte(addr, ':')
	if parsed.Addr().IsLoopback() || parsed.Addr().IsUnspecified() {
		return addr[:colon] + ":*"
	}
	return "*" + addr[colon:]
}

func addText(texts profile.Texts, source string) profile.Texts {
	return addNew(texts, profile.NewText(source))
}

func addPaths(paths profile.Paths, a *action.Agent, fx *sensor.Effect) profile.Paths {
	for _, path := range []string{fx.Path, files.Target(fx)} {
		if rest := a.Account.Files.InHome(path); rest != "" {
			path = "~" + rest
		}
		if pattern, err := profile.NewPath(anyLike(glob.Quote(path))); err == nil {
			paths = addNew(paths, pattern)
		}
	}
	return paths
}

// addNew appends the patterns that a list does not have yet.
func addNew[T interface{ MarshalText() ([]byte, error) }](list []T, patterns ...T) []T {
	for _, pattern := range patterns {
		source, _ := pattern.MarshalText()
		same := func(other T) bool {
			text, _ := other.MarshalText()
			return slices.Equal(text, source)
		}
		if !slices.ContainsFunc(list, same) {
			list = append(list, pattern)
		}
	}
	return list
}
