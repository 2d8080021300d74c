package runner

import (
	"path"
	"slices"
	"strings"
)

// A Command is a command line without the interpreter in front of it: both
// "python3 -m pytest -q" and "python3 /usr/bin/pytest -q" are pytest with -q.
type Command struct {
	Name string
	Args []string
	// Inline is set when an interpreter got its code in Args, or on its input.
	Inline bool
}

// An interpreter describes the options that come before a script.
type interpreter struct {
	// values take a value, inline take code, and own make it a program in its own right.
	values, inline, own []string
}

var (
	shell  = &interpreter{values: []string{"-o", "+o", "-O", "--rcfile", "-eo", "-euo"}, own: []string{"-n"}}
	python = &interpreter{values: []string{"-W", "-X"}, inline: []string{"-c", "-"}, own: []string{"-V"}}
	node   = &interpreter{
		values: []string{"-r", "--require", "--import", "--loader", "-C", "--conditions"},
		inline: []string{"-e", "-p", "--eval", "--print", "-"},
		own:    []string{"--test", "--check", "-c", "--run", "-v"},
	}
	other = &interpreter{values: []string{"-I"}, inline: []string{"-e", "-r", "-ne", "-pe", "-"}, own: []string{"-v"}}

	interpreters = map[string]*interpreter{
		"sh": shell, "bash": shell, "dash": shell, "zsh": shell, "ksh": shell,
		"python": python, "pypy": python, "node": node, "nodejs": node, "tsx": node, "ts-node": node,
		"perl": other, "ruby": other, "php": other, "lua": other,
	}
)

// Parse reads an argv.
func Parse(argv []string) Command {
	if len(argv) == 0 {
		return Command{}
	}
	c := Command{Name: programName(argv[0]), Args: argv[1:]}
	if c.Name == "coverage" && slices.Contains(c.Args, "run") {
		return python.unwrap(Command{Name: "python", Args: c.Args[slices.Index(c.Args, "run")+1:]})
	}
	name := unversioned(strings.TrimPrefix(c.Name, "-")) // a login shell has the dash
	if in := interpreters[name]; in != nil {
		c.Name = name
		return in.unwrap(c)
	}
	return c
}

// IsShell reports whether the command is a shell with no script, whose work shows in what it starts.
func (c Command) IsShell() bool { return interpreters[c.Name] == shell }

func (in *interpreter) unwrap(c Command) Command {
	for i := 0; i < len(c.Args); i++ {
		arg := c.Args[i]
		shortOptions := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		switch {
		case slices.Contains(in.own, arg), arg == "--version", arg == "--help":
			return c
		case in == shell && shortOptions && strings.ContainsAny(arg, "cs"):
			return Command{Name: c.Name}
		case slices.Contains(in.inline, arg):
			return Command{Name: c.Name, Args: c.Args[i:], Inline: true}
		case in == python && arg == "-m":
			return Parse(c.Args[i+1:])
		case slices.Contains(in.values, arg):
			i++
		case !strings.HasPrefix(arg, "-"):
			return Parse(c.Args[i:])
		}
	}
	c.Inline = in != shell
	return c
}

// programName returns the name that people know a program or script by.
func programName(file string) string {
	name := baseName(file)
	ending := path.Ext(name)
	_, inPackage, packaged := strings.Cut(file[max(strings.LastIndex(file, "node_modules/"), 0):], "node_modules/")
	installed := packaged || strings.Contains(file, "/corepack/") || strings.Contains(file, "/nodejs/")
	if !installed || !slices.Contains([]string{".js", ".cjs", ".mjs"}, ending) {
		return name
	}
	name = strings.TrimSuffix(strings.TrimSuffix(name, ending), "-cli")
	if packaged && slices.Contains([]string{"cli", "index", "bin", "main"}, name) {
		name, _, _ = strings.Cut(strings.TrimPrefix(inPackage, "@"), "/")
	}
	return name
}

// unversioned makes python of python3.12, and gcc of gcc-12.
func unversioned(name string) string { return strings.TrimRight(name, "-.0123456789") }

// An option is one option of a command line, with one dash however many it had.
type option struct{ name, value string }

// is reports whether the option is one of those that a row lists.
func (o option) is(listed []string) bool {
	return slices.ContainsFunc(listed, func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return oneDash(name) == o.name && (value == "" || value == o.value)
	})
}

func oneDash(name string) string {
	if strings.HasPrefix(name, "--") {
		return name[1:]
	}
	return name
}

// split sorts arguments into options and operands.
func (p *program) split(args []string) (options []option, operands []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" || strings.HasPrefix(arg, "+") { // the second picks a Rust toolchain
			continue
		}
		if !strings.HasPrefix(arg, "-") {
			operands = append(operands, arg)
			continue
		}
		name, value, joined := strings.Cut(arg, "=")
		takesValue := p.values[name] || p.values[oneDash(name)]
		if takesValue && !joined && i+1 < len(args) {
			i++
			value = args[i]
		}
		options = append(options, option{oneDash(name), value})
	}
	return options, operands
}
