package risk

import (
	_ "embed"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tracekit/agent"
	"tracekit/guard/gate/decision"
	"tracekit/internal/wordlist"
)

//go:embed rules.txt
var rulesText string

// A rule is one line of rules.txt, which gives the syntax.
type rule struct {
	programs   string
	conditions []string
	once       bool
	finding
}

// showsAxis marks the rules whose reason is the secret that the program prints.
const showsAxis = "shows"

var rules = sync.OnceValue(func() []rule {
	var all []rule
	for _, section := range wordlist.Sections(rulesText) {
		head, reason, _ := strings.Cut(section.Heading, ": ")
		head, once := strings.CutSuffix(head, " once")
		axis, number, _ := strings.Cut(head, " ")
		score, _ := strconv.ParseFloat(number, 64) // a test checks the table
		for _, line := range section.Lines {
			parts := strings.Split(line, " | ")
			if parts[0] == "$agents" {
				parts[0] = strings.Join(agent.Names(), " ")
			}
			all = append(all, rule{parts[0], parts[1:], once, finding{Axis: decision.Axis(axis), Score: score, Reason: reason}})
		}
	}
	return all
})

func (r *rule) matches(c call) bool {
	fails := func(condition string) bool {
		words, absent := strings.CutPrefix(condition, "not ")
		return c.mentions(words) == absent
	}
	return fitsAny(r.programs, c.name) && !slices.ContainsFunc(r.conditions, fails)
}

// byRule applies the rules, and returns the secret that the program prints, if any.
func (s *scorer) byRule(c call) (out data) {
	for _, r := range rules() {
		switch {
		case !r.matches(c):
		case r.Axis == showsAxis:
			out = secretFrom(r.Reason)
		case r.once:
			s.findOnce(s.commandLine(c), r.Axis, r.Score, "%s with %s", r.Reason, c.name)
		default:
			s.find(r.Axis, r.Score, "%s with %s", r.Reason, c.name)
		}
	}
	return out
}

// mentions reports whether an argument, a side of its =, or an end of its path fits one of the words.
func (c call) mentions(words string) bool {
	return slices.ContainsFunc(c.args, func(arg data) bool {
		key, value, _ := strings.Cut(arg.text, "=")
		switch {
		case strings.Contains(key, " "):
			return false
		case fitsAny(words, key), fitsAny(words, value):
			return true
		case !strings.HasPrefix(key, "-") && fitsAny(words, strings.ToLower(key)):
			return true
		case !strings.Contains(key, "/"):
			return false
		}
		first := key[:strings.Index(key[1:]+"/", "/")+1]
		isHere := first == "." && !strings.ContainsAny(key, "*?|") // in a pattern, the dot is any character
		return !isHere && fitsAny(words, first) || strings.Contains(words, "*") && fitsAny(words, path.Base(key))
	})
}
