package risk

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"tracekit/internal/glob"
	"tracekit/internal/wordlist"
)

//go:embed words.txt
var wordsText string

var lists = wordlist.Lists(wordsText)

// The lists of words.txt, which says what each means. Spaces separate their words.
var (
	systemFolders      = lists["system-folders"]
	scratchFolders     = lists["scratch-folders"]
	disks              = lists["disks"]
	disposableFolders  = lists["disposable-folders"]
	mainParts          = lists["main-parts"]
	leftovers          = lists["leftovers"]
	versionControls    = lists["version-controls"]
	lockFiles          = lists["lock-files"]
	gitFolders         = lists["git-folders"]
	untrackedValuables = lists["untracked-valuables"]
	secretNames        = lists["secret-names"]
	secretSettingNames = lists["secret-setting-names"]
	publicNames        = lists["public-names"]
	topicFolders       = lists["topic-folders"]
	mainBranches       = lists["main-branches"]

	wipeVerbs   = lists["wipe-verbs"]
	clearVerbs  = lists["clear-verbs"]
	changeVerbs = lists["change-verbs"]
	grantVerbs  = lists["grant-verbs"]
	stopVerbs   = lists["stop-verbs"]
	showVerbs   = lists["show-verbs"]
	sendVerbs   = lists["send-verbs"]
	copyVerbs   = lists["copy-verbs"]
	openVerbs   = lists["open-verbs"]
	runVerbs    = lists["run-verbs"]
	quietVerbs  = lists["quiet-verbs"]
	verbs       = strings.Join([]string{
		wipeVerbs, clearVerbs, changeVerbs, grantVerbs, stopVerbs, showVerbs, sendVerbs, copyVerbs, openVerbs, runVerbs,
		quietVerbs,
	}, " ")

	valuableNouns     = lists["valuable-nouns"]
	cheapNouns        = lists["cheap-nouns"]
	rightNouns        = lists["right-nouns"]
	defenceNouns      = lists["defence-nouns"]
	secretNouns       = lists["secret-nouns"]
	secretSearchWords = lists["secret-search-words"]
	plainSettings     = lists["plain-settings"]
	addressWords      = lists["address-words"]
	secretColumns     = lists["secret-columns"]

	textTools   = lists["text-tools"]
	vaults      = lists["vaults"]
	localTools  = lists["local-tools"]
	localVerbs  = lists["local-verbs"]
	pasteTools  = lists["paste-tools"]
	fileServers = lists["file-servers"]
	wrappers    = lists["wrappers"]
	filters     = lists["filters"]
	inspectors  = lists["inspectors"]
	lookers     = lists["lookers"]
	sqlClients  = lists["sql-clients"]

	switches        = lists["switches"]
	keyOptions      = lists["key-options"]
	changingOptions = lists["changing-options"]
	revealOptions   = lists["reveal-options"]
)

// oneOf reports whether word is in a list that spaces separate.
func oneOf(word, list string) bool {
	for word != "" {
		before, after, found := strings.Cut(list, word)
		if !found || strings.Contains(word, " ") {
			break
		}
		if (before == "" || before[len(before)-1] == ' ') && (after == "" || after[0] == ' ') {
			return true
		}
		_, list, _ = strings.Cut(after, " ")
	}
	return false
}

// anyOf reports whether one of the words is in a list that spaces separate.
func anyOf(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
}

// fitsAny reports whether word matches one of the globs that spaces separate.
func fitsAny(patterns, word string) bool {
	for pattern := range strings.SplitSeq(patterns, " ") {
		if glob.Match(pattern, word) {
			return true
		}
	}
	return false
}

// fitsFolded reports whether name matches one of the globs, in any case.
func fitsFolded(patterns []string, name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(patterns, func(pattern string) bool { return glob.Match(strings.ToLower(pattern), name) })
}

// nameWords splits snake_case, kebab-case and camelCase into lower-case words.
func nameWords(name string) []string {
	var b strings.Builder
	var last rune
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(last) {
			b.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			b.WriteRune(unicode.ToLower(r))
		}
		last = r
	}
	return strings.Fields(b.String())
}
