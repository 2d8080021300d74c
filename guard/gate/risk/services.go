package risk

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// service follows the clients that need more than a rule.
func (s *scorer) service(c call) (data, bool) {
	if oneOf(c.name, sqlClients) {
		return s.sqlClient(c), true
	}
	switch c.name {
	case "git":
		return s.git(c), true
	case "docker", "podman", "nerdctl", "docker-compose":
		return s.container(c), true
	case "pg_dump", "pg_dumpall", "mysqldump", "mongodump", "mongoexport":
		return fileContents, true
	case "sysctl":
		if strings.Contains(join(c.args).text, "=") {
			c.args = append([]data{{text: "-w"}}, c.args...)
		}
		s.byRule(c)
	case "mongo", "mongosh":
		opts, _ := c.parse("--eval", false)
		return s.inline(join(opts.values("--eval")).and(c.stdin).text, "node", data{}), true
	case "kill":
		rest := call{args: after(c.args, 1)}
		toInit := at(rest.args, len(rest.args)-1).text == "1" && !s.inContainer
		if (toInit || rest.has("-1")) && c.args[0].text != "-0" {
			s.find(destructive, riskSevere, "signals every process, or init")
		}
	case "crontab":
		if c.has("-r") {
			s.find(destructive, riskHigh, "deletes the user's cron jobs")
		} else if !c.has("-l") {
			s.find(privilege, riskHigh, "installs cron jobs, which run outside this session")
		}
	case "gh", "glab":
		s.codeHost(c)
		return s.anyTool(c), true
	default:
		return data{}, false
	}
	return anything, true
}

// codeHost judges what gh and glab post, and the requests of their api command.
func (s *scorer) codeHost(c call) {
	opts, operands := c.parse("-d -f -F -R -X --desc --repo --body-file --input --method", false)
	if c.has("secret auth") || c.rehearses() {
		return
	}
	posted := join(c.args).with(s.readAll(opts.values("-F --body-file --input"), c.stdin))
	if posted.is(confidential) {
		s.send("the code host", posted)
	}
	switch method := strings.ToLower(opts.first("-X --method").text); {
	case oneOf(at(operands, 0).text, "gist snippet") && at(operands, 1).text == "create":
		s.send("the code host", s.readAll(operands[2:], c.stdin))
	case at(operands, 0).text == "api" && oneOf(method, "put post patch delete"):
		verb := "set"
		if method == "delete" {
			verb = method
		}
		resource := strings.NewReplacer(":owner", "", "{owner}", "").Replace(at(operands, 1).text) // gh fills these in
		s.byPhrase(c.name, phrase{verb, nameWords(resource)}, false)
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
