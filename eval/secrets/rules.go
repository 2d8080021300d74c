package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tracekit/internal/interval"
	"tracekit/internal/redact"
)

const samplesOfRule = 20

// measureRules makes samples from each rule of a gitleaks configuration that
// knows a token by its shape, and lists the rules whose samples are not masked.
// The other rules want a vendor's name near any value, as in algolia = VALUE.
func measureRules(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var config struct{ Rules []struct{ ID, Regex string } }
	if err := toml.Unmarshal(data, &config); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var rules, leaking int
	for _, rule := range config.Rules {
		if rule.Regex == "" || strings.Contains(rule.Regex, `[\w.-]{0,50}?`) {
			continue
		}
		leaks, err := leakingSamples(rule.Regex, random)
		if err != nil {
			return fmt.Errorf("%s: rule %s: %w", file, rule.ID, err)
		}
		rules++
		if len(leaks) > 0 {
			leaking++
			fmt.Printf("%s: %d of %d samples, such as %.100q\n", rule.ID, len(leaks), samplesOfRule, leaks[0])
		}
	}
	fmt.Println("rules with a sample that leaks:", interval.Rate(leaking, rules))
	return nil
}

// leakingSamples returns those samples that the rule still finds once they are masked.
func leakingSamples(expression string, random *rand.Rand) (leaks []string, err error) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	rule := regexp.MustCompile(expression)
	for range samplesOfRule {
		text := redact.Whole().String("tool " + sample(tree, random) + " next")
		if found := rule.FindString(text); found != "" && !strings.Contains(found, redact.Mark) {
			leaks = append(leaks, found)
		}
	}
	return leaks, nil
}

// sample returns a random text that an expression matches, in printable ASCII.
func sample(re *syntax.Regexp, random *rand.Rand) string {
	var text strings.Builder
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return foldedLiteral(string(re.Rune))
		}
		return string(re.Rune)
	case syntax.OpCharClass:
		var members []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for c := max(re.Rune[i], ' '); c <= min(re.Rune[i+1], '~'); c++ {
				members = append(members, c)
			}
		}
		if len(members) == 0 {
			return "\n"
		}
		return string(members[random.IntN(len(members))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "." // what a rule that forgot its backslash means
	case syntax.OpAlternate:
		return sample(re.Sub[random.IntN(len(re.Sub))], random)
	case syntax.OpPlus, syntax.OpRepeat:
		n := re.Min + random.IntN(1+min(16, max(0, re.Max-re.Min)))
		if re.Op == syntax.OpPlus {
			n = 12
		}
		for range n {
			text.WriteString(sample(re.Sub[0], random))
		}
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			text.WriteString(sample(sub, random))
		}
	}
	return text.String()
}

// foldedLiteral gives a literal that a rule takes in any case the case that
// vendors use. The parser keeps only its upper case.
func foldedLiteral(text string) string {
	for _, spelling := range []string{"CLOJARS_", "eyJrIjoi", "-----BEGIN", "PRIVATE KEY", "KEY"} {
		if strings.EqualFold(text, spelling) {
			return spelling
		}
	}
	return strings.ToLower(text)
}
