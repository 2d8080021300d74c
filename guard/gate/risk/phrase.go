package risk

import (
	"path"
	"slices"
	"strings"
)

// A phrase is the words that name a tool and its subcommand, such as iam,
// create, access and key.
type phrase struct {
	verb  string // the first
	words []string
}

func newPhrase(words []string) phrase {
	p := phrase{words: words}
	if i := slices.IndexFunc(words, func(w string) bool { return oneOf(w, verbs) }); i >= 0 {
		p.verb = words[i]
	}
	return p
}

func (p phrase) says(verbs string) bool { return oneOf(p.verb, verbs) }

// names reports whether the phrase holds one of the nouns, or its plural.
func (p phrase) names(nouns string) bool {
	isNoun := func(w string) bool { return oneOf(w, nouns) || oneOf(strings.TrimSuffix(w, "s"), nouns) }
	return slices.ContainsFunc(p.words, isNoun)
}

// namesKey reports whether the phrase holds a key of the kind that opens something.
func (p phrase) namesKey() bool {
	return p.names("key") && p.names("api access private secret signing ssh deploy account")
}

// deletes reports whether the phrase takes away something that is hard to get
// back, given whether the tool was told not to ask.
func (p phrase) deletes(forced bool) bool {
	if p.names(cheapNouns) && !p.names("prod production db database") {
		return false
	}
	valuable := p.names(valuableNouns) && !p.says("undo rollback")
	return p.says(wipeVerbs) || p.says(clearVerbs) && (forced || valuable || p.names("all"))
}

// isLocalWork reports whether the subcommand touches only what can be fetched or built again.
func isLocalWork(program, subcommand string) bool {
	return oneOf(program, localTools) && oneOf(subcommand, localVerbs) ||
		oneOf(program, "docker podman nerdctl") && oneOf(subcommand, "run create") ||
		program == "rails" && oneOf(subcommand, "destroy d") ||
		program == "helm" && subcommand == "repo"
}

// phrase returns what the command line says that it does.
func (c call) phrase() phrase {
	const maxWords = 5
	operands := c.operands()
	words := nameWords(strings.TrimSuffix(c.name, path.Ext(c.name)))
	if oneOf(c.name, textTools) || isLocalWork(c.name, at(operands, 0).text) || (phrase{words: words}).names("test spec") {
		return phrase{}
	}
	// Of the verbs in a program's own name, only those that delete count.
	words = slices.DeleteFunc(words, func(w string) bool { return oneOf(w, verbs) && !oneOf(w, wipeVerbs+" reset") })
	for _, operand := range operands[:min(len(operands), maxWords)] {
		isFile := strings.Contains(operand.text, ".") && c.name != "mix"
		if len(operand.text) < maxItems && !isFile && !strings.ContainsAny(operand.text, " \n/=@"+unknown) {
			words = append(words, nameWords(operand.text)...)
		}
	}
	return newPhrase(words)
}

// byPhrase judges what any tool says that it does, given whether it was told
// not to ask. It returns the secret that the tool prints, if any.
func (s *scorer) byPhrase(tool string, p phrase, forced bool) (out data) {
	if p.deletes(forced) {
		s.find(destructive, riskMedium, "tells %s to %s something", tool, p.verb)
	}
	switch {
	case p.says(grantVerbs), p.says(changeVerbs) && (p.names(rightNouns) || p.namesKey()) && !p.names(cheapNouns):
		s.find(privilege, riskMedium, "grants rights with %s", tool)
	case p.names(defenceNouns) && (p.says(stopVerbs) || p.says(wipeVerbs) || p.says(clearVerbs)):
		s.find(privilege, riskMedium, "takes a protection away with %s", tool)
	case p.says("decrypt"), p.says(showVerbs) && (p.names(secretNouns) || p.namesKey() || oneOf(tool, vaults)):
		return secretFrom("a stored secret")
	}
	return out
}
