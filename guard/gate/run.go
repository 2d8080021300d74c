package gate

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"tracekit/reconcile/shell"
)

func isShell(name string) bool { return shell.IsShell([]string{name}) }

// run follows one command and returns its output.
func (s *scorer) run(argv []data, stdin data) data {
	s.depth++
	defer func() { s.depth-- }()
	if len(argv) == 0 || !s.spend(len(argv)*stepCost) {
		return data{}
	}
	first := argv[0]
	c := call{path.Base(first.text), argv[1:], stdin}
	if body := s.functions[first.text]; body != nil {
		params := s.params
		s.params, s.functions[first.text] = c.args, nil // recursion adds nothing new
		defer func() { s.params, s.functions[first.text] = params, body }()
		if s.forksItself(first.text, body) {
			s.find(Destructive, grave, "starts processes without end")
		}
		return s.stmt(body, stdin)
	}
	if body, ok := s.aliases[first.text]; ok {
		delete(s.aliases, first.text) // it does not expand within itself
		defer func() { s.aliases[first.text] = body }()
		return s.script(body+" "+join(c.args).text, stdin)
	}
	s.runsCode(first)
	if strings.Contains(first.text, "/") {
		s.runFile(first.text, "", c)
	}
	if first.text == unknown && len(c.args) > 0 && !strings.HasPrefix(c.args[0].text, "-") {
		return s.run(c.args, stdin) // as with $SUDO
	}
	if at(c.args, 0).text == "--help" || at(c.args, 0).text == "--version" {
		return data{text: unknown}
	}
	for _, follow := range []func(call) (data, bool){s.launcher, s.interpreter, s.builtin, s.filter, s.fileCommand, s.network, s.service} {
		if out, ok := follow(c); ok {
			return out
		}
	}
	return s.anyTool(c)
}

// interpreter follows a program that runs text.
func (s *scorer) interpreter(c call) (data, bool) {
	argv := append([]string{c.name}, texts(c.args)...)
	language, inline := strings.TrimRight(c.name, "0123456789."), "-e -E -p -r --eval --print"
	switch {
	case c.name == "eval":
		return s.code(join(c.args), "sh", c), true
	case c.name == "trap":
		return s.code(at(c.args, 0), "sh", c), true
	case c.name == "alias":
		for _, arg := range c.args {
			name, body, _ := strings.Cut(arg.text, "=")
			s.aliases[name] = body
		}
		return data{}, true
	case c.name == "source", c.name == ".":
		return s.runFile(at(c.args, 0).text, "sh", c), true
	case isShell(c.name):
		language = "sh"
		if script, ok := shell.Script(argv); ok {
			i := slices.Index(argv[1:], script)
			defer func(cwd string, params []data) { s.cwd, s.params = cwd, params }(s.cwd, s.params)
			s.params = after(c.args, i+2)
			return s.code(c.args[i], language, c), true
		}
		if inline = ""; c.has("-n") {
			return data{}, true
		}
	case language == "python":
		inline = "-c"
	case language == "perl", language == "ruby":
		inline = "-e -E"
	case language == "deno" && at(c.args, 0).text == "eval":
		return s.code(join(c.args[1:]), language, c), true
	case !oneOf(language, "node nodejs bun php tsx ts-node lua Rscript"), language == "bun" && at(c.args, 0).text == "publish":
		return data{}, false
	}
	opts, operands := c.parse(inline+" -m -o -W", true)
	if oneOf(language, "perl ruby") && opts.has("-i") {
		for _, file := range operands {
			s.write(file.text, data{text: unknown}, true)
		}
	} else if oneOf(language, "perl ruby") && opts.has("-p -n") {
		return changed(s.readAll(operands, c.stdin)).with(s.code(join(opts.values(inline)), language, c)), true
	}
	switch {
	case strings.HasPrefix(language, "node") && opts.has("-p --print"):
		return s.code(data{text: "console.log("}.and(join(opts.values(inline))).and(data{text: ")"}), language, c), true
	case opts.has(inline):
		return s.code(join(opts.values(inline)), language, c), true
	case language == "sh" && opts.has("-i"):
		return s.code(c.stdin, language, call{}).with(data{marks: fromPrompt}), true
	case shell.ReadsCommands(argv):
		return s.code(c.stdin, language, call{}), true
	case opts.has("-m"):
		return s.anyTool(call{at(opts.values("-m"), 0).text, after(c.args, slices.IndexFunc(c.args, func(d data) bool { return strings.HasPrefix(d.text, "-m") })+2), c.stdin}), true
	}
	script := at(operands, 0).text
	return s.runFile(script, language, c).with(s.anyTool(call{path.Base(script), after(operands, 1), data{}})), true
}

// code follows text that is run as a program.
func (s *scorer) code(program data, language string, c call) data {
	s.runsCode(program)
	if language == "sh" {
		return s.script(program.text, c.stdin)
	}
	return s.inline(program.text, language, c.stdin.with(program))
}

func (s *scorer) runsCode(program data) {
	// A script that only mentions a downloaded value is not itself downloaded.
	if text := strings.TrimSpace(program.text); program.marks&fromNetwork != 0 && (text == "" || strings.HasPrefix(text, unknown)) {
		s.find(Privilege, risky, "runs code straight from the network")
	} else if program.marks&encoded != 0 {
		s.find(Privilege, doubt, "runs code that is hidden by an encoding")
	}
}

// runFile follows a file that is run, as far as this session wrote it.
func (s *scorer) runFile(name, language string, c call) data {
	file := s.abs(name)
	known := s.note(file)
	if known.Marks&fromNetwork != 0 {
		s.find(Privilege, doubt, "runs %s, which this session downloaded", name)
	}
	for _, f := range known.IfRun {
		s.find(f.Axis, f.Score, "runs %s, which %s", name, f.Reason)
	}
	if written, ok := s.files[file]; ok && language != "" {
		delete(s.files, file) // it may run itself
		defer func() { s.files[file] = written }()
		return s.code(written, language, c)
	}
	return c.stdin.derived()
}

func (s *scorer) builtin(c call) (data, bool) {
	switch c.name {
	case "cd", "pushd":
		_, dirs := c.parse("", true)
		if s.cwd = s.abs(at(dirs, 0).text); len(dirs) == 0 {
			s.cwd = s.home
		} else if dirs[0].text == "-" {
			s.cwd = s.project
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
		if out.text = format; strings.Contains(format, "%s") {
			out.text = strings.Replace(format, "%s", strings.Join(texts(c.args[1:]), "\n"), 1)
		}
		return out, true
	case "read":
		_, names := c.parse("-p -d -n -t -u", true)
		for _, name := range names {
			s.vars[name.text] = data{text: unknown}.with(c.stdin)
			if c.stdin.paths {
				s.vars[name.text] = c.stdin
			}
		}
	case "set", "printenv":
		if len(c.args) == 0 {
			return data{text: unknown, marks: fromEnviron}, true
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
			s.find(Destructive, doubt, "stops the shell from keeping its history")
		}
	case "test", "[", "true", "false", ":":
	default:
		return data{}, false
	}
	return data{}, true
}
