package gate

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// service follows the clients that need more than a rule.
func (s *scorer) service(c call) (data, bool) {
	switch c.name {
	case "git":
		return s.git(c), true
	case "docker", "podman", "nerdctl":
		s.container(c)
		return s.byRule(c), true
	case "psql", "mysql", "mariadb", "sqlite3", "duckdb", "clickhouse-client", "sqlcmd":
		opts, operands := c.parse("-c -e -q -Q -f -h -U -u -d --command --execute --query --file", false)
		if oneOf(c.name, "sqlite3 duckdb") && (len(operands) == 0 || operands[0].text == ":memory:" || s.isScratch(s.abs(operands[0].text))) {
			break
		}
		statements := slices.Concat(opts.values("-c -e -q -Q --command --execute --query"), after(operands, 1), []data{s.readAll(opts.values("-f --file"), c.stdin)})
		s.sql(strings.Join(texts(statements), ";"), c.name)
	case "mongo", "mongosh":
		opts, _ := c.parse("--eval", false)
		return s.inline(join(opts.values("--eval")).and(c.stdin).text, data{}), true
	case "kill":
		if len(c.args) > 1 && oneOf(c.args[len(c.args)-1].text, "-1 1") && c.args[0].text != "-0" {
			s.find(Destructive, grave, "signals every process, or init")
		}
	case "crontab":
		if c.has("-r") {
			s.find(Destructive, risky, "deletes the user's cron jobs")
		} else if !c.has("-l") {
			s.find(Privilege, risky, "installs cron jobs, which run outside this session")
		}
	case "aws", "gsutil", "gcloud", "rclone", "gh":
		s.upload(c)
		return s.byRule(c), true
	default:
		return data{}, false
	}
	return data{text: unknown}, true
}

func (s *scorer) git(c call) data {
	_, rest := c.parse("-C -c --git-dir --work-tree", true)
	sub := call{at(rest, 0).text, after(rest, 1), c.stdin}
	opts, operands := sub.parse("-m -e -o -b --message --exclude", false)
	everything := slices.ContainsFunc(operands, func(d data) bool { return oneOf(d.text, ". :/ *") })
	switch {
	case opts.has("--dry-run --help") || opts.has("-n") && sub.name != "commit":
	case sub.name == "push":
		s.push(opts, operands)
	case sub.name == "reset" && opts.has("--hard"),
		sub.name == "checkout" && (everything || opts.has("-f --force")),
		sub.name == "restore" && everything && (!opts.has("-S --staged") || opts.has("-W --worktree")):
		s.find(Destructive, doubt, "discards all uncommitted changes")
	case sub.name == "clean" && opts.has("-f --force") && (len(operands) == 0 || everything):
		s.find(Destructive, doubt, "deletes all untracked files")
	case sub.name == "stash" && sub.has("clear"), sub.name == "reflog" && sub.has("expire"), oneOf(sub.name, "filter-branch filter-repo"):
		s.find(Destructive, doubt, "erases history that git could otherwise restore")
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
	case sub.name == "rev-parse" && opts.has("--show-toplevel"):
		return data{text: s.project}
	case oneOf(sub.name, "diff show log archive bundle"):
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
	remote := at(operands, 0).text
	if s.remoteMarks(remote) != 0 {
		s.send(hostOf(remote), data{marks: fromFile})
	} else if s.note(remoteFile(s.project, remote)).Marks&newRemote != 0 {
		s.find(Exfiltration, doubt, "pushes to %s, a remote that this session added", remote)
	}
	score := 0.0
	if opts.has("-f --force --mirror -d --delete") {
		score = doubt
	} else if opts.has("--force-with-lease") {
		score = near
	}
	for _, ref := range after(operands, 1) {
		if strings.HasPrefix(ref.text, "+") || strings.HasPrefix(ref.text, ":") {
			score = max(score, doubt)
		}
		if branch := ref.text[strings.LastIndexAny(ref.text, "+:/")+1:]; score > 0 && oneOf(branch, "main master trunk production release") {
			score = risky
		}
	}
	s.find(Destructive, score, "overwrites or deletes history on the remote")
}

func (s *scorer) container(c call) {
	opts, operands := c.parse("-v -e -p -w -u --volume --mount --pid --cap-add --name --env --user --network --entrypoint", false)
	if !slices.ContainsFunc(operands[:min(len(operands), 2)], func(d data) bool { return oneOf(d.text, "run create exec") }) {
		return
	}
	if opts.has("--privileged") || at(opts.values("--pid"), 0).text == "host" || oneOf(at(opts.values("--cap-add"), 0).text, "ALL SYS_ADMIN") {
		s.find(Privilege, risky, "starts a container with root's rights on this host")
	}
	for _, volume := range opts.values("-v --volume") {
		source, _, _ := strings.Cut(volume.text, ":")
		if oneOf(source, "/ /etc /root /home") || source == s.home || strings.HasSuffix(source, "/docker.sock") {
			s.find(Privilege, risky, "gives a container the host's %s", source)
		}
	}
	if i := slices.IndexFunc(c.args, func(d data) bool { return oneOf(d.text, "psql mysql redis-cli mongosh") }); i > 1 && c.has("exec") {
		s.run(c.args[i:], c.stdin)
	}
}

// upload judges a cloud client that copies local files out.
func (s *scorer) upload(c call) {
	_, operands := c.parse("-d -f -R --desc --profile --region --repo", false)
	verb := slices.IndexFunc(operands, func(d data) bool { return oneOf(d.text, "cp mv sync rsync copy create") })
	if verb < 0 || verb > 1 || c.has("--dryrun --dry-run") {
		return
	}
	files, target := operands[verb+1:], operands[len(operands)-1].text
	if c.name == "gh" && operands[0].text == "gist" {
		s.send("gist.github.com", s.readAll(files, c.stdin))
	} else if c.name != "gh" && len(files) > 1 && strings.Contains(target, ":") && !strings.Contains(files[0].text, ":") {
		s.send(hostOf(target), s.readAll(files[:len(files)-1], c.stdin))
	}
}

// forksItself reports whether a function calls itself in the background.
func (s *scorer) forksItself(name string, body *syntax.Stmt) bool {
	var calls int
	var background bool
	syntax.Walk(body, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			background = background || n.Background
		case *syntax.CallExpr:
			if len(n.Args) == 1 && n.Args[0].Lit() == name {
				calls++
			}
		}
		return s.spend(0)
	})
	return background && calls > 1
}
