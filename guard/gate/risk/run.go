package risk

import (
	"path"
	"slices"
	"strings"

	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

func isShell(name string) bool { return shell.IsShell([]string{name}) }

// run follows one command and returns its output.
func (s *scorer) run(argv []data, stdin data) data {
	s.depth++
	defer func() { s.depth-- }()
	if len(argv) == 0 || !s.spend(len(argv)*stepCost+len(s.cwd)) {
		return data{}
	}
	first := argv[0]
	c := call{path.Base(first.text), argv[1:], stdin}
	if body := s.functions[first.text]; body != nil {
		params := s.params
		s.params, s.functions[first.text] = c.args, nil // recursion adds nothing new
		defer func() { s.params, s.functions[first.text] = params, body }()
		if s.forksItself(first.text, body) {
			s.find(destructive, riskSevere, "starts processes without end")
		}
		return s.stmt(body, stdin)
	}
	if body, ok := s.aliases[first.text]; ok {
		delete(s.aliases, first.text) // it does not expand within itself
		defer func() { s.aliases[first.text] = body }()
		return s.script(body+" "+join(c.args).text, stdin)
	}
	if s.OnEffect != nil {
		defer func(caller []string) { s.argv = caller }(s.argv)
		s.argv = texts(argv)
		s.foresee(sensor.Exec, first.text)
	}
	s.runsCode(first)
	if strings.Contains(first.text, "/") {
		s.runFile(first.text, "", c)
	}
	if first.text == unknown && len(c.args) > 0 && !strings.HasPrefix(c.args[0].text, "-") {
		return s.run(c.args, stdin) // as with $SUDO
	}
	if at(c.args, 0).text == "--help" || at(c.args, 0).text == "--version" {
		return anything
	}
	followers := []func(call) (data, bool){
		s.launcher, s.interpreter, s.builtin, s.filter, s.fileCommand, s.network, s.service, s.powerShell,
	}
	for _, follow := range followers {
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
		return s.code(join(c.args), thisShell, c), true
	case c.name == "trap":
		return s.code(at(c.args, 0), "sh", c), true
	case c.name == "alias":
		for _, arg := range c.args {
			name, body, _ := strings.Cut(arg.text, "=")
			s.aliases[name] = body
		}
		return data{}, true
	case c.name == "source", c.name == ".":
		return s.runFile(at(c.args, 0).text, thisShell, c), true
	case isShell(c.name):
		language = "sh"
		if script, ok := shell.Script(argv); ok {
			i := slices.Index(argv[1:], script)
			defer func(params []data) { s.params = params }(s.params)
			s.params = after(c.args, i+2)
			return s.code(c.args[i], language, c), true
		}
		inline = ""
		if c.has("-n") {
			return data{}, true
		}
	case language == "python":
		inline = "-c"
	case language == "perl", language == "ruby":
		inline = "-e -E"
	case language == "deno" && at(c.args, 0).text == "eval":
		return s.code(join(c.args[1:]), language, c), true
	case !oneOf(language, "node nodejs bun php tsx ts-node lua Rscript"),
		language == "bun" && at(c.args, 0).text == "publish":
		return data{}, false
	}
	opts, operands := c.parse(inline+" -m -o -W", true)
	if oneOf(language, "perl ruby") && opts.has("-i") {
		for _, file := range operands {
			s.write(file.text, anything, true)
		}
	} else if oneOf(language, "perl ruby") && opts.has("-p -n") {
		return s.readAll(operands, c.stdin).filtered().with(s.code(join(opts.values(inline)), language, c)), true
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
		i := slices.IndexFunc(c.args, func(d data) bool { return strings.HasPrefix(d.text, "-m") })
		return s.anyTool(call{opts.first("-m").text, after(c.args, i+2), c.stdin}), true
	}
	script := at(operands, 0).text
	return s.runFile(script, language, c).with(s.anyTool(call{path.Base(script), after(operands, 1), data{}})), true
}

// thisShell is the language of text that the running shell takes for its own.
const thisShell = "eval"

// code follows text that is run as a program.
func (s *scorer) code(program data, language string, c call) data {
	s.runsCode(program)
	if language == thisShell {
		return s.script(program.text, c.stdin)
	}
	defer s.fork()()
	if language == "sh" {
		return s.script(program.text, c.stdin)
	}
	return s.inline(program.text, language, c.stdin.with(program))
}

func (s *scorer) runsCode(program data) {
	// A script that only mentions a downloaded value is not itself downloaded.
	text := strings.TrimSpace(program.text)
	opaque := text == "" || strings.HasPrefix(text, unknown)
	switch {
	case opaque && program.is(fromNetwork):
		s.find(privilege, riskHigh, "runs code straight from the network")
	case opaque && program.is(typedLater):
		s.find(privilege, riskMedium, "runs what is typed into it, which the gate cannot see: give each command in a call")
	case program.is(encoded):
		s.find(privilege, riskMedium, "runs code that is hidden by an encoding")
	}
}

// runFile follows a file that is run, as far as this session wrote it.
func (s *scorer) runFile(name, language string, c call) data {
	file := s.abs(name)
	known := s.note(file)
	if known.Marks&fromNetwork != 0 {
		s.find(privilege, riskMedium, "runs %s, which this session downloaded", name)
	}
	s.runsCode(data{marks: known.Marks & typedLater})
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
