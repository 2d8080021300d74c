package risk

import (
	"path"
	"slices"
	"strings"

	"tracekit/internal/glob"
)

// sudo follows a program that runs its arguments as another user.
func (s *scorer) sudo(c call) data {
	opts, argv := c.parse("-u -g -h -p -C -D -R -T -U --user --group", true)
	program := at(argv, 0).text
	if opts.has("-l -v -k -K -V") || program == "true" {
		return data{}
	}
	out := s.runWithVariables(argv, c.stdin)
	const reason = "runs %s as another user"
	switch command := strings.TrimSpace("a command " + program); {
	case strings.HasPrefix(s.login, "root@"): // it gains nothing
	case opts.has("-i -s") || program == "su" || isShell(program):
		s.find(privilege, riskHigh, "opens a shell as another user")
	case s.onlyLooks(argv) && !opts.has("-e --edit -R") && !out.is(confidential):
		s.find(privilege, riskLow, reason, command)
	case oneOf(program, "systemctl service"):
		s.findOnce(s.commandLine(c), privilege, riskMedium, reason, command)
	case s.login != "" && oneOf(path.Base(program), "docker podman"): // what it does there is judged apart
		s.findOnce(opts.first("-u --user").text+" "+program, privilege, riskMedium, reason, command)
	default:
		s.find(privilege, riskMedium, reason, command)
	}
	return out
}

// onlyLooks reports whether a command changes nothing, and shows no file but a
// log. Any other file that only root can read is likely to hold a secret.
func (s *scorer) onlyLooks(argv []data) bool {
	c := call{name: at(argv, 0).text, args: after(argv, 1)}
	if c.mentions(changingOptions) || strings.Contains(join(argv).text, unknown) {
		return false
	}
	if oneOf(c.name, "cat head tail grep") {
		opts, files := c.parse("-n", false)
		if c.name == "grep" {
			opts, files = c.parse("-A -B -C -m", false)
			files = after(files, 1)
		}
		isNoLog := func(file data) bool { return !glob.Within(s.abs(file.text), "/var/log") }
		takesPatterns := c.name == "grep" && opts.has("-e -f --regexp --file")
		return len(files) > 0 && !takesPatterns && !slices.ContainsFunc(files, isNoLog)
	}
	return oneOf(c.name, lookers) || oneOf(c.name+":"+at(c.args, 0).text, lookers)
}
