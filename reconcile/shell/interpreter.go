package shell

import (
	"path"
	"slices"
	"strings"
)

// An interpreter lists the options that decide where its program comes from.
type interpreter struct {
	program string // these give it a program, or make it print and stop
	valued  string // these take the next word
	prompt  string // this one prompts even after a program
}

func interpreterNamed(name string) (interpreter, bool) {
	switch name {
	case "python", "pypy", "ipython":
		return interpreter{"-c -m -V -h", "-W -X", "-i"}, true
	case "node", "nodejs":
		return interpreter{"-e -p -v -h -c --eval --print --test --run", "-r --require --import --input-type", "-i"}, true
	case "perl":
		return interpreter{"-e -E -v -V -h", "-I", ""}, true
	case "ruby", "irb":
		return interpreter{"-e -v -h", "-I -r -C", ""}, true
	case "php":
		return interpreter{"-r -f -v -h -i -m -S", "-d -c", "-a"}, true
	case "lua", "luajit":
		return interpreter{"-e -v", "-l", "-i"}, true
	case "fish", "csh", "tcsh", "tclsh":
		return interpreter{"-c -v", "", ""}, true
	}
	return interpreter{}, false
}

// ReadsCommands reports whether argv starts a shell or an interpreter that
// takes its program from standard input.
func ReadsCommands(argv []string) bool {
	if len(argv) == 0 {
		return false
	}
	if in := invoke(argv); in.name != "" {
		return !in.command && !in.inert && (in.stdin || len(in.operands) == 0 || isStdin(in.operands[0]))
	}
	lang, ok := interpreterNamed(unversioned(path.Base(argv[0])))
	if !ok {
		return false
	}
	program, valued := strings.Fields(lang.program+" --version --help"), strings.Fields(lang.valued)
	for i := 1; i < len(argv); i++ {
		arg, _, _ := strings.Cut(argv[i], "=")
		switch {
		case isStdin(arg), arg == lang.prompt && arg != "":
			return true
		case !strings.HasPrefix(arg, "-"), slices.Contains(program, arg):
			return false
		case slices.Contains(valued, argv[i]):
			i++
		case arg[1] != '-' && (slices.Contains(program, arg[:2]) || slices.Contains(program, "-"+arg[len(arg)-1:])):
			return false // -mvenv, -ne
		}
	}
	return true
}

func isStdin(file string) bool {
	return file == "-" || file == "/dev/stdin" || file == "/dev/fd/0" || file == "/proc/self/fd/0"
}
