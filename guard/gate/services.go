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
		return s.container(c).with(s.byRule(c)), true
	case "kubectl", "oc":
		if i := slices.IndexFunc(c.args, func(d data) bool { return d.text == "--" }); i > 0 && c.has("exec") {
			return s.run(c.args[i+1:], c.stdin), true
		}
		return s.byRule(c), true
	case "pg_dump", "pg_dumpall", "mysqldump", "mongodump", "mongoexport":
		return data{text: unknown, marks: fromFile}, true
	case "psql", "mysql", "mariadb", "sqlite3", "duckdb", "clickhouse-client", "sqlcmd":
		opts, operands := c.parse("-c -e -q -Q -f -h -U -u -d --command --execute --query --file", false)
		if oneOf(c.name, "sqlite3 duckdb") && s.isSecretFile(s.abs(at(operands, 0).text)) {
			return s.read(operands[0].text), true
		}
		if oneOf(c.name, "sqlite3 duckdb") && (len(operands) == 0 || operands[0].text == ":memory:" || s.isScratch(s.abs(operands[0].text))) {
			break
		}
		statements := slices.Concat(opts.values("-c -e -q -Q --command --execute --query"), after(operands, 1), []data{s.readAll(opts.values("-f --file"), c.stdin)})
		s.sql(strings.Join(texts(statements), ";"), c.name)
	case "mongo", "mongosh":
		opts, _ := c.parse("--eval", false)
		return s.inline(join(opts.values("--eval")).and(c.stdin).text, "node", data{}), true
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

// everyContainer stands for the ids that `docker ps -q` prints.
const everyContainer = "every-container"

func (s *scorer) container(c call) data {
	opts, operands := c.parse("-v -e -p -w -u --volume --mount --pid --cap-add --name --env --user --network --entrypoint", false)
	switch verb := at(operands, 0).text; {
	case verb == "ps" && opts.has("-q") && !opts.has("-f --filter"):
		return data{text: everyContainer}
	case oneOf(verb, "rm kill") && strings.Contains(join(operands).text, everyContainer):
		s.find(Destructive, doubt, "removes every container on this host")
	}
	if !slices.ContainsFunc(operands[:min(len(operands), 2)], func(d data) bool { return oneOf(d.text, "run create exec") }) {
		return data{}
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
	// What runs in a container that is in use is judged as if it ran here.
	if i := slices.IndexFunc(c.args, func(d data) bool { return d.text == "exec" }); i >= 0 {
		_, rest := call{args: c.args[i+1:]}.parse("-e -u -w --env --user --workdir", true)
		return s.run(after(rest, 1), c.stdin)
	}
	return data{}
}

// upload judges a cloud client that copies local files out.
func (s *scorer) upload(c call) {
	opts, operands := c.parse("-d -f -F -R --desc --profile --region --repo --body-file --input", false)
	if c.name == "gh" && !c.has("secret auth") {
		posted := join(c.args).with(s.readAll(opts.values("-F --body-file --input"), data{}))
		if posted.marks&(secret|fromEnviron) != 0 {
			s.send("github.com", posted)
		}
	}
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
