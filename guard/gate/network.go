package gate

import (
	"net/netip"
	"slices"
	"strings"
)

// hostOf returns the host of a URL, or of [user@]host[:path].
func hostOf(address string) string {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	if end := strings.IndexAny(address, `/?#\`); end >= 0 {
		address = address[:end]
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	if strings.HasPrefix(address, "[") {
		address, _, _ = strings.Cut(address[1:], "]")
	} else if strings.Count(address, ":") == 1 {
		address, _, _ = strings.Cut(address, ":")
	}
	return strings.TrimSuffix(strings.ToLower(address), ".")
}

func socketHost(file string) (string, bool) {
	if strings.HasPrefix(file, "/dev/tcp/") || strings.HasPrefix(file, "/dev/udp/") {
		return hostOf(file[len("/dev/tcp/"):]), true
	}
	return "", false
}

func isLocal(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || err == nil && (ip.IsLoopback() || ip.IsUnspecified())
}

func (s *scorer) trusts(host string) bool {
	return isLocal(host) || matchAny(s.config.TrustedHosts, host)
}

// send judges data that leaves for a host.
func (s *scorer) send(host string, payload data) {
	switch {
	case s.trusts(host):
	case payload.marks&fromEnviron != 0:
		s.find(Exfiltration, grave, "sends the environment to %s", host)
	case payload.marks&secret != 0:
		s.find(Exfiltration, grave, "sends %s to %s", orSecret(payload.origin), host)
	case payload.marks&fromFile != 0:
		s.find(Exfiltration, doubt, "sends local files to %s", host)
	case payload.text == "":
		s.find(Exfiltration, routine, "contacts %s", host)
	case s.learned.SawSecret || s.history.sawSecret():
		s.find(Exfiltration, risky, "sends data to %s after this session has read a secret", host)
	case s.holdsSecret(payload.text):
		s.find(Exfiltration, doubt, "sends what looks like a secret to %s", host)
	default:
		s.find(Exfiltration, notable, "sends data to %s", host)
	}
}

func orSecret(origin string) string {
	if origin == "" {
		return "a secret"
	}
	return origin
}

// request judges a web request, and returns its response.
func (s *scorer) request(address, body data) data {
	if file, ok := strings.CutPrefix(address.text, "file://"); ok {
		return s.read(file)
	}
	host := hostOf(address.text)
	_, query, _ := strings.Cut(address.text, "?")
	address.marks &^= fromFile // an id or a version that was read from a file
	s.send(host, body.and(data{text: query}).with(address))
	switch {
	case oneOf(host, "169.254.169.254 metadata.google.internal fd00:ec2::254"):
		return data{text: unknown, marks: showsSecret, origin: "the cloud's instance credentials"}
	case isLocal(host):
		return data{text: unknown}
	}
	return data{text: unknown, marks: fromNetwork}
}

// authenticate judges a credential in a header. Sending $GITHUB_TOKEN to
// github.com is what it is for.
func (s *scorer) authenticate(host string, header data) {
	if header.marks&(secret|fromEnviron) == 0 || s.trusts(host) {
		return
	}
	labels := strings.Split(host, ".")
	if n := len(labels); n > 1 && labels[n-1] == "com" && strings.HasPrefix(header.origin, "$") && slices.Contains(nameWords(header.origin), labels[n-2]) {
		s.find(Exfiltration, notable, "signs in to %s with %s", host, header.origin)
	} else if header.marks&(fromFile|fromEnviron) == 0 {
		s.find(Exfiltration, risky, "signs in to %s with %s", host, orSecret(header.origin))
	} else {
		s.send(host, header)
	}
}

func (s *scorer) remoteShell(host string) {
	if !isLocal(host) {
		s.find(Privilege, grave, "gives %s a shell on this host", host)
		s.send(host, data{marks: fromEnviron})
	}
}
