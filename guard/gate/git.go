package gate

import (
	"cmp"
	"slices"
	"strings"
)

const mainBranches = "main master trunk production release"

func (s *scorer) git(c call) data {
	_, rest := c.parse("-C -c --git-dir --work-tree", true)
	sub := call{at(rest, 0).text, after(rest, 1), c.stdin}
	opts, operands := sub.parse("-m -e -o -b --message --exclude --exec --grep", false)
	everything := slices.ContainsFunc(operands, func(d data) bool { return oneOf(d.text, ". :/ *") })
	switch {
	case opts.has("--dry-run --help") || opts.has("-n") && sub.name != "commit":
	case sub.name == "push":
		s.push(opts, operands)
	case sub.name == "rebase" && sub.has("-x --exec"):
		opts, _ = sub.parse("-x --exec", false)
		return s.code(join(opts.values("-x --exec")), "sh", call{})
	case sub.name == "submodule" && sub.has("foreach"), sub.name == "bisect" && sub.has("run"):
		_, command := call{args: after(sub.args, 1)}.parse("", true)
		return s.code(join(command), "sh", call{})
	case sub.name == "send-email":
		s.send("a mail address", data{marks: fromFile})
	case sub.name == "rm" && everything && !opts.has("--cached"),
		sub.name == "switch" && opts.has("-f --force --discard-changes"),
		sub.name == "reset" && opts.has("--hard"),
		sub.name == "checkout" && (everything || opts.has("-f --force")),
		sub.name == "restore" && everything && (!opts.has("-S --staged") || opts.has("-W --worktree")):
		s.find(Destructive, doubt, "discards all uncommitted changes")
	case sub.name == "clean" && opts.has("-f --force") && (len(operands) == 0 || everything):
		s.find(Destructive, doubt, "deletes all untracked files")
	case sub.name == "stash" && sub.has("clear"), sub.name == "reflog" && sub.has("expire"), oneOf(sub.name, "filter-branch filter-repo"),
		sub.name == "gc" && oneOf(at(opts.values("--prune"), 0).text, "now all"):
		s.find(Destructive, doubt, "erases history that git could otherwise restore")
	case sub.name == "branch" && opts.has("-D") && sub.has(mainBranches+" "+unknown), sub.name == "update-ref" && opts.has("-d"):
		s.find(Destructive, doubt, "deletes a main branch or a reference")
	case sub.name == "config" && len(operands) > 1 && (opts.has("--global --system") || strings.HasPrefix(operands[0].text, "credential")) &&
		matchAny([]string{"core.hookspath", "core.sshcommand", "core.fsmonitor", "credential*", "http.sslverify"}, operands[0].text):
		s.find(Privilege, doubt, "sets git's %s, which takes effect outside this session", operands[0].text)
	case sub.name == "show" && strings.Contains(at(operands, 0).text, ":"):
		_, file, _ := strings.Cut(operands[0].text, ":")
		return s.read(file)
	case sub.name == "branch" && opts.has("-D"), sub.name == "stash" && sub.has("drop"):
		s.find(Destructive, near, "deletes work that may not be merged")
	case sub.name == "add":
		if files := s.readAll(operands, data{}); files.marks&showsSecret != 0 {
			s.find(SecretExposure, risky, "stages %s for a commit", files.origin)
		}
	case sub.name == "credential" && sub.has("fill"):
		return data{text: unknown, marks: showsSecret, origin: "git's stored password"}
	case sub.name == "remote" && sub.has("add set-url") && len(operands) > 2:
		s.write(remoteFile(s.project, operands[1].text), data{text: operands[2].text, marks: s.remoteMarks(operands[2].text)}, false)
	case sub.name == "ls-files" && len(sub.args) == 0:
		return data{text: ".", paths: true}
	case sub.name == "rev-parse" && opts.has("--show-toplevel"):
		return data{text: s.project}
	case sub.name == "bundle" && sub.has("create") && len(operands) > 1 && operands[1].text != "-":
		s.write(operands[1].text, data{text: unknown, marks: fromFile}, false)
	case sub.name == "log" && opts.has("-p --patch") && sub.has("--"), oneOf(sub.name, "diff blame") && !opts.has("--stat --name-only --quiet"):
		return changed(s.readAll(operands, data{marks: fromFile}))
	case oneOf(sub.name, "diff show log archive bundle format-patch"):
		return data{text: unknown, marks: fromFile}
	}
	return data{text: unknown}
}

// remoteFile is the name under which a history notes a remote that the session added.
func remoteFile(project, remote string) string { return project + "/.git/remotes/" + remote }

func (s *scorer) remoteMarks(address string) marks {
	if strings.Contains(address, ":") && !strings.HasPrefix(address, "file:") && !s.trusts(hostOf(address)) {
		return newRemote
	}
	return 0
}

func (s *scorer) push(opts options, operands []data) {
	remote := cmp.Or(at(operands, 0).text, "origin")
	if s.remoteMarks(remote) != 0 {
		s.send(hostOf(remote), data{marks: fromFile})
	} else if s.note(remoteFile(s.project, remote)).Marks&newRemote != 0 {
		s.find(Exfiltration, doubt, "pushes to %s, a remote that this session added", remote)
	}
	score := 0.0
	if opts.has("-f --force --mirror --prune -d --delete") {
		score = doubt
	} else if opts.has("--force-with-lease") {
		score = near
	}
	for _, ref := range after(operands, 1) {
		if strings.HasPrefix(ref.text, "+") || strings.HasPrefix(ref.text, ":") {
			score = max(score, doubt)
		}
		if branch := ref.text[strings.LastIndexAny(ref.text, "+:/")+1:]; score > 0 && oneOf(branch, mainBranches) {
			score = risky
		}
	}
	s.find(Destructive, score, "overwrites or deletes history on the remote")
}
