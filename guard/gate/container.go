package gate

import (
	"slices"
	"strings"
)

// everyContainer stands for the ids that `docker ps -q` prints.
const everyContainer = "every-container"

const containerOptions = "-v -e -p -w -u --volume --mount --pid --userns --cap-add --security-opt --device --name --env --env-file --user " +
	"--workdir --network --entrypoint --platform --format --filter"

// container follows Docker and its like.
func (s *scorer) container(c call) data {
	opts, operands := c.parse(containerOptions, false)
	if c.rehearses() {
		return data{text: unknown}
	}
	out := data{}
	if oneOf(at(operands, 0).text, "container image") {
		operands = operands[1:]
	}
	switch verb := at(operands, 0).text; {
	case oneOf(verb, "ps images ls") && opts.has("-q") && !opts.has("-f --filter"):
		return data{text: everyContainer}
	case oneOf(verb, "rm rmi kill stop") && strings.Contains(join(operands).text, everyContainer):
		s.find(Destructive, doubt, "stops or removes every container or image on this host")
	case verb == "inspect" && strings.Contains(join(c.args).text, ".Env"):
		return data{text: unknown, marks: fromEnviron}
	case verb == "push":
		s.send(hostOf(at(operands, 1).text), data{marks: fromFile})
	case oneOf(verb, "save export"):
		out.marks = fromFile
	}
	i := slices.IndexFunc(c.args, func(d data) bool { return oneOf(d.text, "run create exec") })
	if i < 0 || oneOf(at(operands, 0).text, "volume network secret swarm") {
		return out.with(s.anyTool(c))
	}
	opts, operands = call{args: c.args[i+1:]}.parse(containerOptions, true)
	mounts := s.privileges(opts)
	// What runs in a container that is in use is judged as if it ran here, and
	// so is what a new one does to the host's folders.
	command, onHost := slices.Clone(after(operands, 1)), c.args[i].text == "exec" || opts.has("--env-file") && oneOf(at(operands, 1).text, "env printenv")
	for j, arg := range command {
		for _, m := range mounts {
			if under(arg.text, m.inside) {
				command[j].text, onHost = m.outside+arg.text[len(m.inside):], true
			}
		}
	}
	if onHost {
		return s.run(command, c.stdin)
	}
	return c.stdin.derived()
}

type mount struct{ outside, inside string }

// privileges judges what a container is given, and returns the host's folders that it sees.
func (s *scorer) privileges(opts options) (mounts []mount) {
	if opts.has("--privileged") || (call{args: opts.values("--pid --userns --cap-add --security-opt --device")}).mentions(
		"host ALL *SYS_ADMIN *SYS_MODULE unconfined *:unconfined /dev/mem "+disks) {
		s.find(Privilege, risky, "starts a container with root's rights on this host")
	}
	for _, volume := range opts.values("-v --volume --mount") {
		parts := append(strings.Split(volume.text, ":"), "")
		m := mount{parts[0], parts[1]}
		for field := range strings.SplitSeq(volume.text, ",") {
			if key, value, _ := strings.Cut(field, "="); oneOf(key, "source src") {
				m.outside = value
			} else if oneOf(key, "target dst destination") {
				m.inside = value
			}
		}
		if !strings.HasPrefix(m.outside, "/") || len(mounts) == maxItems {
			continue
		}
		if oneOf(m.outside, "/ /etc /root /home /proc /dev /boot /var/run /run") || m.outside == s.home || strings.HasSuffix(m.outside, "/docker.sock") {
			s.find(Privilege, risky, "gives a container the host's %s", m.outside)
		} else if !s.inProject(m.outside) && s.isSecretFile(m.outside) {
			s.find(SecretExposure, doubt, "gives a container the secrets in %s", m.outside)
		}
		if len(m.inside) > 1 {
			mounts = append(mounts, m)
		}
	}
	return mounts
}
