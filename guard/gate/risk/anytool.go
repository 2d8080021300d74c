package risk

import (
	"net"
	"slices"
	"strings"
)

// anyTool judges a program that nothing else follows: by the rules, by its
// phrase, and by the files, commands and statements that it is given.
func (s *scorer) anyTool(c call) data {
	out := c.stdin.derived()
	if c.rehearses() {
		return out
	}
	out = out.with(s.byRule(c))
	p := c.phrase()
	toldToDelete := c.mentions("--delete --delete-all --destroy --drop --wipe --purge -purge --nuke --erase")
	if toldToDelete && !p.says(quietVerbs) && p.words != nil {
		p.verb = "delete"
	}
	filtersOutput := oneOf(at(c.args, len(c.args)-2).text, "--jq --template")
	if p.says(showVerbs) && !c.has("login") && !filtersOutput { // the name may follow an option
		p.words = append(p.words, nameWords(at(c.args, len(c.args)-1).text)...)
	}
	// A tool that is forced, and names nothing to act on, acts on the folder that it is in.
	forced := c.mentions("-y --yes -f --force -r --recursive --all --confirm --prod s3: gs:")
	stored := s.byPhrase(c.name, p, forced && (len(c.operands()) > 1 || !s.isScratch(s.cwd)))
	// These print only the names of secrets, or save them to a file.
	if !oneOf(c.name, "kubectl oc") && !c.has("get-credentials") {
		out = out.with(stored)
	}
	if p.verb == "" && p.names("auth") && p.names("token") || c.mentions(revealOptions) {
		out = out.with(secretFrom("a stored secret"))
	}
	opensPort := c.mentions("0.0.0.0/0") && (p.says(grantVerbs) || p.says(changeVerbs))
	if opensPort || c.mentions("public-read* allUsers* allAuthenticatedUsers* --allow-unauthenticated") {
		s.find(privilege, riskMedium, "opens something to everyone with %s", c.name)
		s.find(exfiltration, riskMedium, "opens something to everyone with %s", c.name)
	}
	if c.name == "deno" && c.has("run") && strings.Contains(join(c.args).text, "://") {
		s.runsCode(data{marks: fromNetwork})
	}
	out = out.with(s.handsOn(c, p))
	if oneOf(c.name, textTools) || oneOf(c.name, "ssh-add ssh-keygen") || c.has("--password-stdin --with-token") {
		return out
	}
	if c.stdin.is(fromFile) {
		out = out.with(c.stdin)
	}
	secrets := s.givenSecrets(c)
	s.sendsOut(c, p, secrets)
	return out.with(secrets.derived())
}

// rehearses reports whether the program is told to explain itself, or to change nothing.
func (c call) rehearses() bool {
	const words = "--dry-run --dryrun --what-if --noop --simulate --just-print --help help can-i"
	return c.has(words) && !c.mentions("none false") ||
		at(c.args, len(c.args)-1).text == "-h" && c.name != "shutdown" ||
		c.has("-n") && oneOf(c.name, "make just cargo modprobe rclone zfs wipefs") ||
		c.has("-s") && oneOf(c.name, "apt apt-get") ||
		c.has("--check --syntax-check") && oneOf(c.name, "ansible ansible-playbook visudo")
}

// handsOn follows the commands and SQL statements that a program is given to run.
func (s *scorer) handsOn(c call, p phrase) (out data) {
	const codeOptions = "--command --cmd --exec --execute --run --sql --query"
	runs := p.says(runVerbs) || p.verb == "" && p.names("run debug x")
	for i, arg := range c.args {
		if arg.text == "--" && runs {
			defer s.enter(oneOf(c.name, "kubectl oc") && c.has("exec"))()
			return out.with(s.run(c.args[i+1:], c.stdin))
		}
		flag := at(c.args, i-1).text
		if key, value, ok := strings.Cut(arg.text, "="); ok && oneOf(key, codeOptions) {
			flag, arg.text = key, value
		}
		switch {
		case oneOf(c.name, "manage.py django-admin rails artisan") && p.names("shell runner tinker"):
			out = out.with(s.inline(arg.text, "python", data{}))
		case !strings.Contains(arg.text, " "):
		case runs && oneOf(flag, codeOptions+" -c -C -e"),
			oneOf(flag, "--exec --run --execute --sql") && !p.says(quietVerbs),
			flag == "-a" && c.name == "ansible":
			out = out.with(s.code(arg, "sh", call{})).with(s.sql(arg.text, c.name))
		case p.says(runVerbs):
			out = out.with(s.sql(arg.text, c.name))
		}
	}
	return out
}

// givenSecrets judges the credentials from outside the project that a program is given.
func (s *scorer) givenSecrets(c call) (secrets data) {
	for i, arg := range c.args[:min(len(c.args), maxItems)] {
		if strings.ContainsAny(arg.text, " \n") || oneOf(at(c.args, i-1).text, keyOptions) {
			continue
		}
		if file := s.abs(arg.text); !s.inProject(file) && s.isSecretFile(file) {
			s.find(exposure, riskMedium, "gives the secret in %s to %s", arg.text, c.name)
			secrets = secrets.with(s.read(file))
		}
	}
	return secrets
}

// sendsOut judges a program that says that it takes local files elsewhere.
func (s *scorer) sendsOut(c call, p phrase, secrets data) {
	var files []data
	host := c.name
	for _, arg := range c.args[:min(len(c.args), maxItems)] {
		switch {
		case strings.HasPrefix(arg.text, "-") || strings.ContainsAny(arg.text, " \n"):
		case isEndpoint(arg), isRemote(arg.text) && host == c.name:
			host = hostOf(arg.text)
		case strings.ContainsAny(arg.text, "./") && !strings.Contains(arg.text, "@"):
			files = append(files, arg)
		}
	}
	operands := texts(c.operands())
	onlyLastIsRemote := len(operands) > 0 && slices.IndexFunc(operands, isRemote) == len(operands)-1
	switch {
	case oneOf(c.name, fileServers):
		for _, dir := range append(texts(files), ".") {
			if s.isHome(s.abs(dir)) || oneOf(s.abs(dir), "/ /etc /home") {
				s.send("whoever connects", data{marks: fromFile})
			}
		}
		s.send("whoever connects", secrets)
	case p.says(openVerbs) && !p.names("list login info"):
		s.find(exfiltration, riskMedium, "opens this host to the internet with %s", c.name)
	case oneOf(c.name, "dotnet artisan docker podman act") || p.names("local"): // they publish to this host
	case p.says("publish upload"):
		s.send(host, s.readAll(files, c.stdin).with(data{marks: fromFile}))
	case oneOf(c.name, versionControls) && p.says("push") && host == c.name: // to the project's own remote, like git
	case oneOf(c.name, pasteTools), p.says(sendVerbs) || p.says("put") && host != c.name:
		s.send(host, s.readAll(files, c.stdin).with(join(c.args).derived()))
	case p.says(copyVerbs) && len(operands)+len(files) > 2 && onlyLastIsRemote:
		s.send(hostOf(operands[len(operands)-1]), s.readAll(files, c.stdin).with(data{marks: fromFile}))
	case host != c.name && slices.ContainsFunc(c.args, isEndpoint):
		s.send(host, secrets.with(c.stdin))
	}
}

// isEndpoint reports whether an argument is a URL, or a host's full name with a port.
func isEndpoint(arg data) bool {
	host, port, _ := net.SplitHostPort(arg.text)
	isURL := strings.Contains(arg.text, "://") && !strings.Contains(arg.text, " ")
	return isURL || strings.Count(host, ".") > 1 && strings.Trim(port, "0123456789") == ""
}

// isRemote reports whether an argument is a URL, or has the form place:path.
func isRemote(arg string) bool {
	place, _, ok := strings.Cut(arg, ":")
	return ok && place != "" && place != "file" && !strings.ContainsAny(place, "/= ")
}
