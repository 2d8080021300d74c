package risk

import (
	"path"
	"slices"
	"strings"
)

// authenticate judges a credential in a header. Sending $GITHUB_TOKEN to
// github.com is what it is for.
func (s *scorer) authenticate(address, header data) {
	host := hostOf(address.text)
	switch {
	case !header.is(confidential) || s.trusts(host):
	case s.isOneCredential(header):
		s.find(exfiltration, riskHigh, "signs in to %s with %s", host, header.origin)
	case header.is(fromFile | fromEnviron):
		s.send(host, header)
	case isIssuer(host, header):
		s.find(exfiltration, riskLow, "signs in to %s with %s", host, header.origin)
	default:
		if variable := hostVariable(address); variable != "" {
			host = "$" + variable
		}
		var object string
		if header.source != "" {
			object = header.source + " " + host
		}
		s.findOnce(object, exfiltration, riskHigh, "signs in to %s with %s", host, orSecret(header.origin))
	}
}

// isOneCredential reports whether a value is one line of a project's settings, or a tool's file
// for its token. The keys to a host, a cloud or an agent are never that.
func (s *scorer) isOneCredential(value data) bool {
	file := value.source
	if !value.is(fromFile) || !path.IsAbs(file) || s.among(secretPaths, file) {
		return false
	}
	return isDotenv(file) && value.is(picked) || s.isSecretSetting(file) && fitsAny("*token*", path.Base(file))
}

// isIssuer reports whether a secret's description, such as $GITHUB_TOKEN, names the owner of a host's domain.
func isIssuer(host string, secret data) bool {
	domain, commercial := strings.CutSuffix(host, ".com")
	owner := domain[strings.LastIndexByte(domain, '.')+1:]
	if !commercial {
		return false
	}
	if strings.HasPrefix(secret.source, "$") {
		name := strings.Replace(secret.source, "$GH_", "$GITHUB_", 1) // gh reads both
		return slices.Contains(nameWords(name), owner) && !oneOf(owner, secretNouns+" api key")
	}
	return secret.origin == "the token for "+owner
}

// hostVariable returns the variable that gives an address its whole host, or "".
func hostVariable(address data) string {
	rest := strings.TrimPrefix(strings.TrimPrefix(address.text, "https://"), "http://")
	authority, _, _ := strings.Cut(rest, "/")
	if strings.TrimRight(authority, ":0123456789") != unknown {
		return ""
	}
	return address.variable
}
