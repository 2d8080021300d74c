package risk

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A gitCall is a subcommand of git, with its arguments sorted.
type gitCall struct {
	call
	opts     options
	operands []data
}

func (s *scorer) git(c call) data {
	global, rest := c.parse("-C -c --git-dir --work-tree", true)
	defer func(cwd string) { s.cwd = cwd }(s.cwd)
	for _, dir := range global.values("-C") {
		s.cwd = s.abs(dir.text)
	}
	for _, setting := range global.values("-c") {
		key, value := splitAssignment(setting)
		s.remoteSetting(key, value.text)
	}
	g := gitCall{call: call{at(rest, 0).text, after(rest, 1), c.stdin}}
	g.opts, g.operands = g.parse("-m -e -o -b -B --message --exclude --exec --grep --source --repo", false)
	if g.opts.has("--dry-run --help --version") || g.opts.has("-n") && g.name != "commit" {
		return anything
	}
	if lost := g.discards(); lost != "" && !s.losesNothing(g) {
		s.find(destructive, riskMedium, "%s", lost)
	}
	switch g.name {
	case "push":
		s.push(g.opts, g.operands)
	case "stash":
		s.stashed = len(g.operands) == 0 || len(g.operands) == 1 && g.operands[0].text == "push"
		s.appliedStash = g.stash("apply")
	case "remote":
		s.remote(at(g.operands, 0).text, at(g.operands, 1).text, at(g.operands, 2).text)
	case "config":
		s.gitConfig(g)
	case "send-email":
		s.send("a mail address", data{marks: fromFile})
	case "branch":
		if g.opts.has("-d -D --delete") {
			s.deletedBranches = append(s.deletedBranches, texts(g.operands[:min(len(g.operands), maxItems)])...)
		}
		if g.opts.has("-D") {
			s.find(destructive, riskUnsure, "deletes work that may not be merged")
		}
	case "add":
		if files := s.readAll(g.operands, data{}); files.is(showsSecret) {
			s.find(exposure, riskHigh, "stages %s for a commit", files.origin)
		}
	}
	return s.gitOutput(g)
}

// rewriteBackups is where filter-branch keeps the old references, which the reflog has too.
const rewriteBackups = "refs/original/"

// discards says what work the subcommand throws away for good, or returns "".
func (g gitCall) discards() string {
	everything := anyOf(texts(g.operands), ". :/ *")
	forced := g.opts.has("-f --force --discard-changes")
	switch {
	case g.name == "rm" && everything && !g.opts.has("--cached"),
		oneOf(g.name, "switch checkout") && forced,
		g.name == "reset" && g.opts.has("--hard"),
		g.restoresFiles() && everything:
		return "discards all uncommitted changes"
	case g.restoresFiles():
		return "discards the uncommitted changes to " + at(g.operands, len(g.operands)-1).text
	case g.name == "clean" && forced && (len(g.operands) == 0 || everything):
		return "deletes all untracked files"
	case g.name == "stash" && oneOf(at(g.operands, 0).text, "drop clear"):
		return "deletes stashed work"
	case g.name == "reflog" && g.has("expire"), g.name == "filter-repo", g.name == "filter-branch" && !g.hasRange(),
		g.name == "gc" && oneOf(g.opts.first("--prune").text, "now all"):
		return "erases history that git could otherwise restore"
	case g.name == "branch" && g.opts.has("-D") && slices.ContainsFunc(g.operands, mayBeMainBranch),
		g.name == "update-ref" && g.opts.has("-d") && !strings.HasPrefix(at(g.operands, 0).text, rewriteBackups):
		return "deletes a main branch or a reference"
	}
	return ""
}

// losesNothing reports whether what the subcommand discards is kept elsewhere, or can be made again.
func (s *scorer) losesNothing(g gitCall) bool {
	switch {
	case s.isScratch(s.cwd):
		return true
	case g.restoresFiles():
		isWork := func(file data) bool {
			name := s.abs(file.text)
			isSpare := s.spare[name] && !strings.Contains(name, unknown)
			return !isSpare && !fitsAny(lockFiles, path.Base(name))
		}
		return s.stashed || !slices.ContainsFunc(g.restored(), isWork)
	}
	return s.appliedStash != "" && s.appliedStash == g.stash("drop")
}

// stash returns the entry that "git stash verb" acts on, or "" for another command.
func (g gitCall) stash(verb string) string {
	entry := cmp.Or(at(g.operands, 1).text, "stash@{0}")
	if g.name != "stash" || at(g.operands, 0).text != verb || strings.Contains(entry, unknown) {
		return ""
	}
	return entry
}

// restored returns the files that a checkout or a restore names, without the commit before a --.
func (g gitCall) restored() []data {
	if i := g.index("--"); g.name == "checkout" && i >= 0 && i+1 < len(g.args) {
		return g.args[i+1:]
	}
	return g.operands
}

// hasRange reports whether a rewrite is of some recent commits only, as a rebase is.
func (g gitCall) hasRange() bool {
	last := at(g.args, len(g.args)-1).text
	return strings.Contains(last, "..") && !strings.Contains(last, " ") && !g.has("--all --branches --tags")
}

// mayBeMainBranch reports whether a branch is a main one, or any of a list that nothing has narrowed.
func mayBeMainBranch(name data) bool {
	return oneOf(name.text, mainBranches) || name.text == unknown && !name.is(picked)
}

// picksByName reports whether each line that a pattern matches holds one word, which is in no main branch's name.
func picksByName(pattern string) bool {
	isOwnWord := func(word string) bool { return len(word) > 2 && !strings.Contains(mainBranches, word) }
	literal := strings.NewReplacer(`\[`, "", `\]`, "").Replace(pattern)
	return !strings.ContainsAny(literal, "|*?[{") && slices.ContainsFunc(nameWords(literal), isOwnWord)
}

// restoresFiles reports whether the subcommand overwrites files in the work tree.
func (g gitCall) restoresFiles() bool {
	switch {
	case len(g.operands) == 0, g.opts.has("--ours --theirs -b -B --orphan"): // a conflict or a new branch
		return false
	case g.name == "restore":
		return !g.opts.has("-S --staged") || g.opts.has("-W --worktree")
	case g.name == "checkout":
		last := g.operands[len(g.operands)-1].text
		return g.has("--") || oneOf(last, ". :/ *") || looksLikeFile(last)
	}
	return false
}

// looksLikeFile tells a path from the name of a branch or a tag, such as release/1.x.
func looksLikeFile(name string) bool {
	ext := path.Ext(name)
	hasExtension := len(ext) > 1 && len(ext) <= 5 && ext != ".x" && unicode.IsLetter(rune(ext[1]))
	return hasExtension || strings.HasSuffix(name, "/") || strings.HasPrefix(name, "./")
}

// gitOutput returns what the subcommand prints, and follows the commands that it runs.
func (s *scorer) gitOutput(g gitCall) data {
	switch first := at(g.operands, 0).text; {
	case g.name == "rebase" && g.has("-x --exec"):
		opts, _ := g.parse("-x --exec", false)
		return s.code(join(opts.values("-x --exec")), "sh", call{})
	case g.name == "filter-branch":
		const filters = "--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter " +
			"--tag-name-filter"
		opts, _ := g.parse(filters, false)
		for _, filter := range opts.values(filters) {
			s.code(filter, "sh", call{})
		}
	case g.name == "submodule" && g.has("foreach"), g.name == "bisect" && g.has("run"):
		_, command := call{args: after(g.args, 1)}.parse("", true)
		return s.code(join(command), "sh", call{})
	case g.name == "show" && strings.Contains(first, ":"):
		_, file, _ := strings.Cut(first, ":")
		return s.read(file)
	case g.name == "credential" && g.has("fill"):
		return secretFrom("git's stored password")
	case g.name == "ls-files" && len(g.args) == 0:
		return data{text: ".", paths: true}
	case g.name == "rev-parse" && g.opts.has("--show-toplevel"):
		return data{text: s.project}
	case g.name == "bundle" && first == "create" && len(g.operands) > 1 && g.operands[1].text != "-":
		s.write(g.operands[1].text, fileContents, false)
	case g.name == "log" && g.opts.has("-p --patch") && g.has("--"),
		oneOf(g.name, "diff blame") && !g.opts.has("--stat --name-only --quiet"):
		return s.readAll(g.operands, data{marks: fromFile}).filtered()
	case oneOf(g.name, "diff show log archive bundle format-patch"):
		return fileContents
	}
	return anything
}

func (s *scorer) gitConfig(g gitCall) {
	if at(g.args, 0).text == "set" {
		g.args = g.args[1:]
	}
	opts, operands := g.parse("-f --file --type --comment", true)
	if len(operands) < 2 || opts.has("--get --get-all --get-regexp --unset --unset-all") { // these take a pattern
		return
	}
	key := strings.ToLower(operands[0].text)
	outlasts := g.opts.has("--global --system") || strings.HasPrefix(key, "credential")
	if outlasts {
		s.cwd = s.project
	}
	s.remoteSetting(operands[0].text, operands[1].text)
	runsOrTrusts := fitsAny("core.hookspath core.sshcommand core.fsmonitor credential* http.sslverify", key)
	if outlasts && runsOrTrusts {
		s.find(privilege, riskMedium, "sets git's %s, which takes effect outside this session", operands[0].text)
	}
}
