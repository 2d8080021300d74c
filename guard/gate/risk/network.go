package risk

import (
	"net/netip"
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

// IsLocal reports whether a name or an address is this host's own.
func IsLocal(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

func (s *scorer) trusts(host string) bool {
	return IsLocal(host) || fitsFolded(s.TrustedHosts, host)
}

// send judges data that leaves for a host.
func (s *scorer) send(host string, payload data) { s.sendTo(host, "", payload) }

// sendTo is send with the login or the URL on that host, as many people may share one.
func (s *scorer) sendTo(host, place string, payload data) {
	switch {
	case s.trusts(host):
	case payload.is(fromEnviron):
		s.find(exfiltration, riskSevere, "sends the environment to %s", host)
	case payload.is(secret):
		s.find(exfiltration, riskSevere, "sends %s to %s", orSecret(payload.origin), host)
	case holdsSecret(payload.text):
		s.sendLiteralSecret(host, place, payload)
	case payload.is(fromFile):
		s.findOnce(place, exfiltration, riskMedium, "sends local files to %s", host)
	case payload.text == "":
		s.find(exfiltration, riskRoutine, "contacts %s", host)
	case s.sawSecret():
		s.findOnce(place, exfiltration, riskHigh, "sends data to %s after this session has read a secret", host)
	default:
		s.find(exfiltration, riskLow, "sends data to %s", host)
	}
}

// sendLiteralSecret asks once for each text and place, as a repeat tells the place nothing new.
func (s *scorer) sendLiteralSecret(host, place string, payload data) {
	score, object := riskMedium, ""
	if s.sawSecret() {
		score = riskHigh
	}
	if place != "" && !payload.is(fromFile) {
		object = place + " " + payload.text
	}
	s.findOnce(object, exfiltration, score, "sends what looks like a secret to %s", host)
}

func (s *scorer) sawSecret() bool { return s.learned.SawSecret || s.history.sawSecret() }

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
	resource, _, _ := strings.Cut(address.text, "?")
	address.marks &^= fromFile // an id or a version that was read from a file
	if name := hostVariable(address); address.source == "$"+name && anyOf(nameWords(name), addressWords) {
		address.marks &^= secret // it goes only to the host that it names
	}
	payload := body.and(data{text: carried(address.text)}).with(address)
	if payload.text == host { // no page there is told more than another
		resource = "any page of " + host
	}
	s.sendTo(host, resource, payload)
	switch {
	case oneOf(host, "169.254.169.254 metadata.google.internal fd00:ec2::254"):
		return secretFrom("the cloud's instance credentials")
	case IsLocal(host):
		return anything
	}
	return data{text: unknown, marks: fromNetwork}
}

func (s *scorer) remoteShell(host string) {
	if !IsLocal(host) {
		s.find(privilege, riskSevere, "gives %s a shell on this host", host)
		s.send(host, data{marks: fromEnviron})
	}
}
