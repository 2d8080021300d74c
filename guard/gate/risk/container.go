package risk

import (
	"slices"
	"strings"

	"tracekit/internal/glob"
)

// everyContainer stands for the ids that `docker ps -q` prints.
const everyContainer = "every-container"

const containerOptions = "-v -e -p -w -u --volume --mount --pid --userns --cap-add --security-opt --device --name " +
	"--env --env-file --user --workdir --network --entrypoint --platform --format --filter"

// container follows Docker and its like.
func (s *scorer) container(c call) data {
	opts, operands := c.parse(containerOptions, false)
	if c.rehearses() {
		return anything
	}
	out := data{}
	if oneOf(at(operands, 0).text, "container image") {
		operands = operands[1:]
	}
	switch verb := at(operands, 0).text; {
	case oneOf(verb, "ps images ls") && opts.has("-q") && !opts.has("-f --filter"):
		return data{text: everyContainer}
	case oneOf(verb, "rm rmi kill stop") && strings.Contains(join(operands).text, everyContainer):
		s.find(destructive, riskMedium, "stops or removes every container or image on this host")
	case verb == "inspect" && strings.Contains(join(c.args).text, ".Env"):
		return environment
	case verb == "push":
		s.send(hostOf(at(operands, 1).text), data{marks: fromFile})
	case oneOf(verb, "save export"):
		out.marks = fromFile
	}
	i := c.index("run create exec")
	if i < 0 || oneOf(at(operands, 0).text, "volume network secret swarm") {
		return out.with(s.anyTool(c))
	}
	opts, operands = call{args: c.args[i+1:]}.parse(containerOptions, true)
	mounts := s.privileges(opts)
	// What runs in a container that is in use is judged as if it ran here, and
	// so is what a new one does to the host's folders.
	command := slices.Clone(after(operands, 1))
	onHost := c.args[i].text == "exec" || opts.has("--env-file") && oneOf(at(operands, 1).text, "env printenv")
	for j, arg := range command {
		for _, m := range mounts {
			if glob.Within(arg.text, m.inside) {
				command[j].text, onHost = m.outside+arg.text[len(m.inside):], true
			}
		}
	}
	if onHost {
		defer s.enter(!opts.has("--pid"))()
		return s.run(command, c.stdin)
	}
	return c.stdin.derived()
}

// enter begins a command that runs elsewhere, which may be in a container.
func (s *scorer) enter(container bool) (leave func()) {
	before := s.inContainer
	s.inContainer = container
	return func() { s.inContainer = before }
}

type mount struct{ outside, inside string }

// privileges judges what a container is given, and returns the host's folders that it sees.
func (s *scorer) privileges(opts options) (mounts []mount) {
	const rootRights = "host ALL *SYS_ADMIN *SYS_MODULE unconfined *:unconfined /dev/mem "
	given := call{args: opts.values("--pid --userns --cap-add --security-opt --device")}
	if opts.has("--privileged") || given.mentions(rootRights+disks) {
		s.find(privilege, riskHigh, "starts a container with root's rights on this host")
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
		isSystem := oneOf(m.outside, "/ /etc /root /home /proc /dev /boot /var/run /run")
		if isSystem || m.outside == s.Home || strings.HasSuffix(m.outside, "/docker.sock") {
			s.find(privilege, riskHigh, "gives a container the host's %s", m.outside)
		} else if !s.inProject(m.outside) && s.isSecretFile(m.outside) {
			s.find(exposure, riskMedium, "gives a container the secrets in %s", m.outside)
		}
		if len(m.inside) > 1 {
			mounts = append(mounts, m)
		}
	}
	return mounts
}
