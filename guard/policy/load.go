// Package policy reads the file that says what is acceptable.
//
// A policy names events by describing calls and effects, and constrains them
// with the rules of package monitor. docs/policy.md specifies the file. A
// [Policy] does not change once loaded; a [Matcher] applies it to one stream.
package policy

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tracekit/guard/content"
	"tracekit/guard/gate"
	"tracekit/guard/gate/decision"
	"tracekit/guard/monitor"
	"tracekit/internal/strictyaml"
)

// Version is the version of the policy file.
const Version = 1

const (
	maxFileBytes = 1 << 20
	maxRules     = 256
)

// DefaultText is the default policy, as a file.
//
//go:embed default.yaml
var DefaultText string

// A Policy is a checked policy file.
type Policy struct {
	Events []monitor.Event
	Rules  []Rule
	// ModelFile is the content model that the policy names, if any.
	ModelFile string
	// Gate configures the pre-tool gate.
	Gate gate.Config

	patterns []pattern
	gated    gateRules
	harmless map[string]bool
	model    *content.Model // nil for the shipped one
}

// A Rule is a monitor with what to say when it is broken.
type Rule struct {
	monitor.Rule
	Severity, Message string
	// Fails makes a finding of this rule fail a run.
	Fails bool
	// Content is set when the rule depends on the content guard.
	Content bool
	// Gate is the gate's answer to a call that would break the rule, if it has one.
	Gate decision.Answer
}

// file is the YAML.
type file struct {
	Version  word                           `yaml:"version"`
	Extends  word                           `yaml:"extends"`
	Events   map[word]oneOrMany[*eventKeys] `yaml:"events"`
	Rules    map[word]*ruleKeys             `yaml:"rules"`
	Disable  words                          `yaml:"disable"`
	Fail     words                          `yaml:"fail"`
	Model    word                           `yaml:"model"`
	Harmless words                          `yaml:"harmless"`
	Gate     gateKeys                       `yaml:"gate"`
}

// Load reads a policy file. With no path it returns the default policy.
func Load(path string) (*Policy, error) {
	if path == "" {
		return Parse("", nil)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxFileBytes>>20)
	}
	return Parse(path, text)
}

// Parse reads a policy's text. Its errors begin with the path and a line.
func Parse(path string, text []byte) (*Policy, error) {
	p, err := parse(filepath.Dir(path), text)
	if err == nil {
		return p, nil
	}
	place := regexp.MustCompile(`(?m)^(line (\d+): )?`)
	message := place.ReplaceAllString(err.Error(), strings.ReplaceAll(path, "$", "$$")+":$2: ")
	return nil, errors.New(strings.ReplaceAll(message, ":: ", ":1: "))
}

func decode(text []byte) (*file, error) {
	f := new(file)
	if err := strictyaml.Decode(text, f); err != nil {
		return nil, err
	}
	var document yaml.Node
	_ = yaml.Unmarshal(text, &document) // it has just been parsed
	if err := checkKeys(&document, 0); err != nil {
		return nil, err
	}
	if v := f.Version; v.text != "" && v.text != fmt.Sprint(Version) {
		return nil, v.errorf("this tracekit reads version %d, not %s", Version, v.text)
	}
	return f, nil
}

// checkKeys refuses a key with no value inside an event or a rule. It would read
// as absent, and so match more than was meant.
func checkKeys(node *yaml.Node, depth int) error {
	if node.Kind == yaml.MappingNode {
		depth++
		for pair := range slices.Chunk(node.Content, 2) {
			value := pair[1]
			empty := value.Tag == "!!null" || value.Kind == yaml.SequenceNode && len(value.Content) == 0
			if depth > 2 && empty {
				return fmt.Errorf("line %d: %s has no value", pair[0].Line, pair[0].Value)
			}
		}
	}
	for _, child := range node.Content {
		if err := checkKeys(child, depth); err != nil {
			return err
		}
	}
	return nil
}

func parse(dir string, text []byte) (*Policy, error) {
	f, err := decode(text)
	if err != nil {
		return nil, err
	}
	files := []*file{f}
	switch f.Extends.text {
	case "", "default":
		base, err := decode([]byte(DefaultText))
		if err != nil {
			return nil, err
		}
		files = []*file{base, f}
	case "none":
	default:
		return nil, f.Extends.errorf("extends is default or none, not %q", f.Extends.text)
	}

	p := &Policy{Gate: f.Gate.Config, harmless: map[string]bool{}}
	for _, f := range files {
		for _, sentence := range f.Harmless {
			p.harmless[plainSentence(sentence.text)] = true
		}
	}
	eventNames, events := merge(files, func(f *file) map[word]oneOrMany[*eventKeys] { return f.Events })
	if err := p.addEvents(eventNames, events); err != nil {
		return nil, err
	}
	ruleNames, rules := merge(files, func(f *file) map[word]*ruleKeys { return f.Rules })
	for _, name := range slices.Concat(f.Disable, f.Fail) {
		isLevel := name.text == "any" || slices.Contains(severities, name.text)
		if rules[name.text] == nil && (!isLevel || slices.Contains(f.Disable, name)) {
			return nil, name.errorf("no rule is named %q", name.text)
		}
	}
	for _, name := range ruleNames {
		if f.Disable.has(name.text) {
			continue
		}
		if err := p.addRule(name, rules[name.text], f.Fail); err != nil {
			return nil, err
		}
	}
	p.dropUnused()
	if model := f.Model.text; model != "" {
		if !filepath.IsAbs(model) {
			model = filepath.Join(dir, model)
		}
		p.model, err = content.Open(model)
		if err != nil {
			return nil, f.Model.errorf("%v", err)
		}
		p.ModelFile = model
	}
	return p, nil
}

// merge lists a section's names in the order of the files. A later definition
// replaces an earlier one.
func merge[T any](files []*file, section func(*file) map[word]T) (names []word, byName map[string]T) {
	byName = map[string]T{}
	for _, f := range files {
		for _, name := range slices.SortedFunc(maps.Keys(section(f)), func(a, b word) int {
			return cmp.Or(a.line-b.line, strings.Compare(a.text, b.text))
		}) {
			names = append(slices.DeleteFunc(names, func(old word) bool { return old.text == name.text }), name)
			byName[name.text] = section(f)[name]
		}
	}
	return names, byName
}

// Monitors returns the rules in the form that package monitor runs.
func (p *Policy) Monitors() []monitor.Rule {
	rules := make([]monitor.Rule, len(p.Rules))
	for i, r := range p.Rules {
		rules[i] = r.Rule
	}
	return rules
}
