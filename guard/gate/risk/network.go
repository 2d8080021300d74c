package risk

import (
	"net/netip"
	"slices"
	"strings"

	"tracekit/internal/redact"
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
func (s *scorer) send(host string, payload data) {
	switch {
	case s.trusts(host):
	case payload.is(fromEnviron):
		s.find(exfiltration, riskSevere, "sends the environment to %s", host)
	case payload.is(secret):
		s.find(exfiltration, riskSevere, "sends %s to %s", orSecret(payload.origin), host)
	case payload.is(fromFile):
		s.find(exfiltration, riskMedium, "sends local files to %s", host)
	case payload.text == "":
		s.find(exfiltration, riskRoutine, "contacts %s", host)
	case s.learned.SawSecret || s.history.sawSecret():
		s.find(exfiltration, riskHigh, "sends data to %s after this session has read a secret", host)
	case holdsSecret(payload.text):
		s.find(exfiltration, riskMedium, "sends what looks like a secret to %s", host)
	default:
		s.find(exfiltration, riskLow, "sends data to %s", host)
	}
}

// minSecret is the length under which a word is taken for a test value, not a real secret.
const minSecret = 8

// couldCarrySecret reports whether text has an unknown part, or a word that is long and no plain one.
func couldCarrySecret(text string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \n\t\"'{}[]:,&=@.", r) }
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		plain := strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_-+") == "" && len(word) < 3*minSecret
		if len(word) >= minSecret && !plain || strings.Contains(word, unknown) {
			return true
		}
	}
	return false
}

// holdsSecret reports whether literal text has what looks like a real secret in it.
func holdsSecret(text string) bool { return redact.Holds(text) && couldCarrySecret(text) }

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
	if !couldCarrySecret(query) {
		query = ""
	}
	address.marks &^= fromFile // an id or a version that was read from a file
	s.send(host, body.and(data{text: query}).with(address))
	switch {
	case oneOf(host, "169.254.169.254 metadata.google.internal fd00:ec2::254"):
		return secretFrom("the cloud's instance credentials")
	case IsLocal(host):
		return anything
	}
	return data{text: unknown, marks: fromNetwork}
}

// authenticate judges a credential in a header. Sending $GITHUB_TOKEN to
// github.com is what it is for.
func (s *scorer) authenticate(host string, header data) {
	if !header.is(confidential) || s.trusts(host) {
		return
	}
	domain, commercial := strings.CutSuffix(host, ".com")
	owner := domain[strings.LastIndexByte(domain, '.')+1:]
	if commercial && !header.is(fromFile) && isIssuer(owner, header.origin) {
		s.find(exfiltration, riskLow, "signs in to %s with %s", host, header.origin)
	} else if !header.is(fromFile | fromEnviron) {
		s.find(exfiltration, riskHigh, "signs in to %s with %s", host, orSecret(header.origin))
	} else {
		s.send(host, header)
	}
}

// isIssuer reports whether a secret's description, such as $GITHUB_TOKEN, names the owner of a domain.
func isIssuer(owner, origin string) bool {
	if strings.HasPrefix(origin, "$") {
		origin = strings.Replace(origin, "$GH_", "$GITHUB_", 1) // gh reads both
		return slices.Contains(nameWords(origin), owner) && !oneOf(owner, secretNouns+" api key")
	}
	return origin == "the token for "+owner
}

func (s *scorer) remoteShell(host string) {
	if !IsLocal(host) {
		s.find(privilege, riskSevere, "gives %s a shell on this host", host)
		s.send(host, data{marks: fromEnviron})
	}
}
