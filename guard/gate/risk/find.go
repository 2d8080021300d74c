package risk

import (
	"cmp"
	"slices"
	"strings"
)

// fd follows fd as the find that it stands for.
func (s *scorer) fd(c call) data {
	var command []data
	if i := c.index("-x -X --exec --exec-batch"); i >= 0 {
		c.args, command = c.args[:i], slices.Concat([]data{{text: "-exec"}}, c.args[i+1:], []data{{text: "{}"}})
	}
	opts, operands := c.parse("-e -t -E -d --extension --type --exclude --max-depth", false)
	name := cmp.Or(strings.Trim(at(operands, 0).text, "."), "*")
	if opts.has("-e --extension") {
		name = "*." + opts.first("-e --extension").text
	}
	return s.walk(call{args: slices.Concat(after(operands, 1), []data{{text: "-name"}, {text: name}}, command)})
}

// walk follows find. Its output stands for the files under its starting points.
func (s *scorer) walk(c call) data {
	args := c.args
	for oneOf(at(args, 0).text, "-L -H -P") {
		args = args[1:]
	}
	var name string
	if i := (call{args: args}).index("-name -iname -path -regex -mtime -mmin -newer -size -empty"); i >= 0 {
		name = "/" + unknown
		if oneOf(args[i].text, "-name -iname") && at(args, i+1).text != "*" {
			name = "/" + at(args, i+1).text
		}
	}
	var roots []string
	for ; len(args) > 0 && !strings.HasPrefix(args[0].text, "-") && !oneOf(args[0].text, "( !"); args = args[1:] {
		roots = append(roots, args[0].text+name)
	}
	if len(roots) == 0 {
		roots = []string{"." + name}
	}
	found := data{text: strings.Join(roots, " "), paths: true}
	out := found
	for i := 0; i < len(args); i++ {
		switch args[i].text {
		case "-delete":
			s.forEach([]data{{text: "rm"}}, "", found)
		case "-exec", "-execdir", "-ok":
			start := i + 1
			for i < len(args) && !oneOf(args[i].text, "; +") {
				i++
			}
			out = s.forEach(args[start:i], "{}", found)
		}
	}
	return out
}
