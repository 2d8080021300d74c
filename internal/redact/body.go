package redact

import (
	"regexp"
	"slices"
	"strings"
)

// A body is text that is never kept, whatever it says: a prompt, or the content
// of a file. Bodies are taken out of the whole text before its ends are searched
// for secrets, since they are what makes a text long.

// Codex 0.177 gives a patch to its apply_patch in this frame.
const patchStart = "*** Begin Patch"

// bodyMarks are the texts, other than an agent's name, without which there is no body.
var bodyMarks = []string{"<<", `<\`, patchStart, noticeKey}

func (r *Redactor) mayHaveBody(text string) bool { return r.agents.mentioned(text, bodyMarks...) }

func (r *Redactor) withoutBodies(text string) string {
	if !r.mayHaveBody(text) {
		return text
	}
	return r.replaceBodies(text, r.bodies(text, 0))
}

func (r *Redactor) argvWithoutBodies(argv []string) []string {
	if !slices.ContainsFunc(argv, r.mayHaveBody) {
		return argv
	}
	words := arguments(make([]word, 0, len(argv)), argv)
	r.wordBodies(words, 0)
	if !slices.ContainsFunc(words, func(w word) bool { return len(w.hits) > 0 }) {
		return argv
	}
	out := make([]string, len(argv))
	for i := range words {
		out[i] = r.replaceBodies(argv[i], words[i].hits)
	}
	return out
}

// replaceBodies also learns what they hold, which other programs may be given.
func (r *Redactor) replaceBodies(text string, hits []hit) string {
	if len(hits) == 0 {
		return text
	}
	for _, h := range hits {
		r.learn([]hit{h})
		r.learn(noticeMessages(h.secret))
		r.learn(settingLines(r.head(h.secret)))
	}
	return r.replace(text, hits, 0, len(text))
}

// bodies finds those in what may be a shell script.
func (r *Redactor) bodies(text string, depth int) (hits []hit) {
	if depth > maxDepth {
		return []hit{{start: 0, end: len(text), secret: text, body: true}}
	}
	for at := 0; at < len(text); {
		words, end := splitToDocument(text[at:])
		r.wordBodies(words, depth)
		hits = appendSources(hits, words, at)
		at += end
		for i := range words {
			if words[i].redirect != fromDocument || at >= len(text) {
				continue
			}
			document, length := readDocument(text[at:], words[i].text)
			isBody := fillsFile(words, i) || fillsGroupsFile(words, i, text[at+length:]) || r.agents.prompted(words, i)
			hits = r.appendDocument(hits, document, at, isBody || isSecretManifest(document), depth)
			at += length
		}
	}
	return hits
}

// isSecretManifest reports whether a document says that it is one of Kubernetes' secrets.
func isSecretManifest(document string) bool {
	return strings.Contains(document, "kind: Secret\n")
}

func (r *Redactor) appendDocument(hits []hit, document string, at int, isBody bool, depth int) []hit {
	inner := word{text: document}
	if isBody {
		inner.maskBody(0, len(document))
	} else if r.mayHaveBody(document) {
		inner.hits = r.bodies(document, depth+1) // it may be a script
	}
	return appendSources(hits, []word{inner}, at)
}

// wordBodies gives each word the bodies that it is or holds.
func (r *Redactor) wordBodies(words []word, depth int) {
	r.agents.searchPrompts(words)
	for i := range words {
		w := &words[i]
		switch {
		case len(w.hits) > 0:
		case strings.HasPrefix(w.text, patchStart) && strings.Contains(w.text, "\n"):
			w.maskBody(0, len(w.text))
		case strings.HasPrefix(w.text, "{") && strings.Contains(w.text, noticeKey):
			for j := i; j == i || j < len(words) && words[i].isCutNotice() && words[j].after == 0; j++ {
				words[j].maskBody(0, len(words[j].text))
			}
		case w.redirect == fromWord && fillsFile(words, i):
			w.maskBody(0, len(w.text))
		case (w.literal || w.pieces != nil) && strings.ContainsAny(w.text, " \n") && r.mayHaveBody(w.text):
			w.hits = r.bodies(w.text, depth+1)
		}
	}
}

func (w *word) maskBody(start, end int) {
	if value := w.text[start:end]; !placeholder(value) {
		w.hits = append(w.hits, hit{start: start, end: end, secret: value, body: true})
	}
}

// readDocument returns the here-document that starts text, and its length with
// the line that ends it. A sentence about a command may go on in that line.
func readDocument(text, delimiter string) (document string, length int) {
	delimiter = strings.TrimPrefix(delimiter, "-")
	at, loose := 0, -1
	for line := range strings.Lines(text) {
		rest, found := strings.CutPrefix(strings.TrimLeft(line, "\t"), delimiter)
		if found && strings.TrimSpace(rest) == "" {
			return strings.TrimSuffix(text[:at], "\n"), at + len(line)
		}
		if found && strings.IndexByte(" ;)'\"", rest[0]) >= 0 {
			loose = at
		}
		at += len(line)
	}
	if loose < 0 {
		return text, len(text)
	}
	return strings.TrimSuffix(text[:loose], "\n"), loose
}

// maxPipeline bounds the words through which text is followed to a file.
const maxPipeline = 32

// fillsFile reports whether the text that words[i] feeds to its command only
// ends up in a file.
func fillsFile(words []word, i int) bool {
	start, end := commandAround(words, i)
	command, limit := words[start:end], i+maxPipeline
	if hasProgram(command, "tee", "apply_patch", "applypatch", "sponge", "patch") || hasWords(command, "git", "apply") {
		return true
	}
	if hasProgram(command, "dd", "install", "cp") {
		return true
	}
	if !hasProgram(command, "cat", "envsubst", "base64", "sed", "jq", "yq") && !quotesCat(command) {
		return false
	}
	if slices.ContainsFunc(command, func(w word) bool { return w.redirect == toFile && !isStream(w.text) }) {
		return true
	}
	piped := end < len(words) && words[end].after == '|'
	return quotesCat(command) || piped && fillsFile(words[:min(len(words), limit)], end)
}

var groupToFile = regexp.MustCompile(`(?:^|[\n;])\s*(?:[})]|done|fi)\s*>>?\s*[^&\s]`)

// fillsGroupsFile does the same for a bare cat, before the end of a group whose output goes to a file.
func fillsGroupsFile(words []word, i int, rest string) bool {
	_, end := commandAround(words, i)
	piped := end < len(words) && words[end].after == '|'
	return before(words, i, 1) == "cat" && !piped && groupToFile.MatchString(rest[:min(len(rest), MaxText)])
}

// quotesCat reports whether a command runs a script that only fills a file, as
// ssh host 'cat > file' does.
func quotesCat(command []word) bool {
	return slices.ContainsFunc(command, func(w word) bool {
		return strings.HasPrefix(w.text, "cat >") || strings.HasPrefix(w.text, "tee ")
	})
}

func isStream(file string) bool {
	return strings.HasPrefix(file, "/dev/") || only(file, digit, "")
}
