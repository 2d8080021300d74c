package risk

import (
	"slices"
	"strings"
)

// launcher follows a program that runs its arguments.
func (s *scorer) launcher(c call) (data, bool) {
	if oneOf(c.name, wrappers) {
		return s.wrapped(c), true
	}
	switch c.name {
	case "sudo", "doas", "dzdo", "pkexec", "run0":
		return s.sudo(c), true
	case "su", "runuser":
		opts, _ := c.parse("-c --command -s -u", false)
		s.find(privilege, riskHigh, "opens a shell as another user")
		return s.code(join(opts.values("-c --command")), "sh", c), true
	case "env":
		opts, argv := c.parse("-u -C -S --unset --chdir", true)
		if len(dropAssignments(argv)) == 0 && !opts.has("-S -i") {
			return environment, true
		}
		return s.code(join(opts.values("-S")), "sh", c).and(s.runWithVariables(argv, c.stdin)), true
	case "script":
		opts, _ := c.parse("-c --command", false)
		return s.code(join(opts.values("-c --command")), "sh", c), true
	case "timeout", "flock", "taskset", "chrt", "chroot", "gosu":
		s.byRule(c)
		_, argv := c.parse("-s -k -w --signal --kill-after", true)
		return s.run(after(argv, 1), c.stdin), true
	case "uv", "poetry", "pipenv", "bundle", "pnpm", "yarn", "pdm", "hatch", "pipx", "conda", "heroku":
		if oneOf(at(c.args, 0).text, "run exec dlx") {
			_, argv := call{args: c.args[1:]}.parse("--with --python -n --name -a --app", true)
			return s.run(argv, c.stdin), true
		}
	case "watch":
		_, argv := c.parse("-n --interval", true)
		return s.code(join(argv), "sh", c), true
	case "tmux", "screen":
		var out data
		runs := c.has("send-keys new new-session new-window split-window -c -dm -dmS stuff")
		for _, arg := range c.args {
			if runs && strings.Contains(arg.text, " ") {
				out = out.and(s.code(arg, "sh", c))
			}
		}
		return out, true
	case "xargs", "parallel":
		opts, argv := c.parse("-I -n -P -d -L -s -a -E -j", true)
		items, placeholder := c.stdin, opts.first("-I").text
		if i := slices.IndexFunc(argv, func(d data) bool { return d.text == ":::" }); i >= 0 {
			argv, items = argv[:i], join(argv[i+1:])
		}
		if placeholder == "" && strings.Contains(join(argv).text, "{}") {
			placeholder = "{}"
		}
		return s.forEach(argv, placeholder, items), true
	}
	return data{}, false
}

// wrapped follows the command that a plain wrapper runs.
func (s *scorer) wrapped(c call) data {
	s.byRule(c)
	opts, argv := c.parse("-n -a -o -e --signal --package --from", true)
	if c.name == "ionice" || c.name == "sshpass" {
		_, argv = c.parse("-c -n -p -f", true)
	}
	if c.name == "command" && opts.has("-v -V") {
		return data{text: at(argv, 0).text}
	}
	if version := strings.LastIndexByte(at(argv, 0).text, '@'); version > 0 && strings.HasSuffix(c.name, "x") {
		argv = slices.Clone(argv)
		argv[0].text = argv[0].text[:version]
	}
	return s.runWithVariables(argv, c.stdin)
}

// forEach runs a command on items, which replace the placeholder or come last.
func (s *scorer) forEach(argv []data, placeholder string, items data) (out data) {
	if len(argv) == 0 {
		return items
	}
	words := strings.Fields(items.text)
	if len(words) == 0 {
		words = []string{unknown}
	}
	for _, word := range words[:min(len(words), maxItems)] {
		item, each := data{text: word}.with(items), slices.Clone(argv)
		for i, arg := range each {
			if placeholder != "" && strings.Contains(arg.text, placeholder) && s.spend(len(arg.text)*len(word)) {
				each[i] = data{text: strings.ReplaceAll(arg.text, placeholder, word)}.with(arg).with(item)
			}
		}
		if placeholder == "" {
			each = append(each, item)
		}
		out = out.and(s.run(each, data{}))
	}
	return out
}
