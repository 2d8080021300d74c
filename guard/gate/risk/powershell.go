package risk

import (
	"regexp"
	"strings"
	"sync"
)

// PowerShell's pipes, quotes and separators are close enough to a shell's that
// its text is followed as one, with each cmdlet as the program that does the same.

// cmdlets gives that program, by the cmdlet's name in lower case.
var cmdlets = map[string]string{
	"remove-item": "rm", "ri": "rm", "copy-item": "cp", "move-item": "mv", "rename-item": "mv", "new-item": "touch",
	"get-content": "cat", "gc": "cat", "select-string": "grep", "get-childitem": "ls", "gci": "ls",
	"set-content": "tee", "out-file": "tee", "add-content": "tee", "clear-content": "truncate",
	"invoke-webrequest": "curl", "iwr": "curl", "invoke-restmethod": "curl", "irm": "curl",
	"invoke-expression": "sh", "iex": "sh", "start-process": "command", "set-location": "cd", "write-output": "echo",
	"write-host": "echo", "stop-computer": "poweroff", "restart-computer": "reboot",
}

// cmdletOptions gives that program's option for a parameter. Other parameters are dropped, and their values stay.
var cmdletOptions = map[string]string{
	"-recurse": "-r", "-r": "-r", "-append": "-a", "-infile": "-T", "-outfile": "-o", "-body": "-d", "-method": "-X",
	"-headers": "-H", "-whatif": "--help",
}

var (
	powerShellVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\$env:`) })
	hereString         = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)@'\r?\n.*?\n'@`) })
)

// asShell rewrites the forms of PowerShell that a shell would misread.
func asShell(script string) string {
	script = hereString().ReplaceAllStringFunc(script, func(quoted string) string {
		text := quoted[len("@'") : len(quoted)-len("'@")]
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	})
	return powerShellVariable().ReplaceAllLiteralString(script, "$")
}

// powerShell follows the text that pwsh is given, and the cmdlets in it.
func (s *scorer) powerShell(c call) (data, bool) {
	if oneOf(c.name, "pwsh powershell") {
		for i, arg := range c.args {
			if oneOf(strings.ToLower(arg.text), "-c -command") {
				script := join(c.args[i+1:])
				script.text = asShell(script.text)
				return s.code(script, "sh", c), true
			}
		}
		return data{}, false
	}
	name := strings.ToLower(c.name)
	program, ok := cmdlets[name]
	if !ok {
		return data{}, false
	}
	argv, stdin := []data{{text: program}}, c.stdin
	if name == "add-content" {
		argv = append(argv, data{text: "-a"})
	}
	for i, arg := range c.args {
		switch word := strings.ToLower(arg.text); {
		case program == "ls" && word == "env:":
			return environment, true
		case cmdletOptions[word] == "--help":
			return anything, true
		case cmdletOptions[word] != "":
			argv = append(argv, data{text: cmdletOptions[word]})
		case strings.EqualFold(at(c.args, i-1).text, "-value"), program == "sh":
			stdin = arg
		case !strings.HasPrefix(word, "-"):
			argv = append(argv, arg)
		}
	}
	return s.run(argv, stdin), true
}
