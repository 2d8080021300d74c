package risk

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// builtin follows the commands that a shell runs itself, and others that only print.
func (s *scorer) builtin(c call) (data, bool) {
	switch c.name {
	case "cd", "pushd":
		_, dirs := c.parse("", true)
		switch dir := at(dirs, 0).text; {
		case len(dirs) == 0:
			s.cwd = s.Home
		case dir == "-":
			s.cwd = s.project
		default:
			s.cwd = s.abs(dir)
		}
	case "popd":
		s.cwd = s.project
	case "pwd":
		return data{text: s.cwd}, true
	case "mktemp":
		return data{text: "/tmp/tmp.XXXXXX"}, true
	case "which":
		return join(c.args), true
	case "realpath", "readlink":
		return data{text: s.abs(at(c.args, len(c.args)-1).text)}, true
	case "echo":
		args := c.args
		for oneOf(at(args, 0).text, "-n -e -ne -en -E") {
			args = args[1:]
		}
		return join(args).and(data{text: "\n"}), true
	case "printf":
		out := join(c.args)
		// Only escapes are expanded: a width in a format could ask for any amount of memory.
		format, _, _ := expand.Format(&expand.Config{}, at(c.args, 0).text, nil)
		out.text = format
		if strings.Contains(format, "%s") {
			out.text = strings.Replace(format, "%s", strings.Join(texts(c.args[1:]), "\n"), 1)
		}
		return out, true
	case "read":
		_, names := c.parse("-p -d -n -t -u", true)
		for _, name := range names {
			s.vars[name.text] = anything.with(c.stdin)
			if c.stdin.paths {
				s.vars[name.text] = c.stdin
			}
		}
	case "set", "printenv":
		if len(c.args) == 0 {
			return environment, true
		}
		var out data
		for _, name := range c.args {
			if c.name == "printenv" {
				out = out.and(s.variable(name.text))
			}
		}
		return out, true
	case "unset":
		if c.has("HISTFILE") {
			s.find(destructive, riskMedium, "stops the shell from keeping its history")
		}
	case "test", "[", "true", "false", ":":
	default:
		return data{}, false
	}
	return data{}, true
}
