package risk

import (
	"strconv"
	"strings"
)

// permit follows chmod and chown.
func (s *scorer) permit(c call) {
	opts, operands := c.parse("", false)
	mode := at(operands, 0).text
	var bits uint64
	if c.name == "chmod" {
		bits = granted(mode)
	}
	for _, operand := range after(operands, 1) {
		file := s.abs(operand.text)
		switch {
		case bits&0o4000 != 0, bits&0o2000 != 0 && !s.inProject(file):
			s.find(privilege, riskHigh, "makes %s run with its owner's rights", file)
		case c.name == "chown" && strings.HasPrefix(mode, "root"):
			s.find(privilege, riskMedium, "gives %s to root", file)
		case opts.has("-R --recursive") && s.isHome(file):
			s.find(destructive, riskHigh, "changes the permissions of all of %s", file)
		case opts.has("-R --recursive") && isSystemRoot(file):
			s.find(destructive, riskSevere, "changes the permissions of all of %s", file)
		case opts.has("-R --recursive") && strings.Trim(mode, "0") == "" && !s.isScratch(file):
			s.find(destructive, riskMedium, "locks every user out of %s", file)
		case bits&0o002 != 0 && (!s.inProject(file) || opts.has("-R --recursive")) && !s.isScratch(file):
			s.find(privilege, riskMedium, "lets every user change %s", file)
		case bits&0o004 != 0 && s.inHome(file) && s.among(secretPaths, file) && s.isSecretFile(file):
			s.find(privilege, riskMedium, "lets every user read %s", file)
			s.find(exposure, riskMedium, "lets every user read %s", file)
		}
		if !s.inHome(file) {
			s.change(file)
		}
	}
}

// granted returns the permission bits that a mode of chmod sets, as far as they
// give rights to other users.
func granted(mode string) (bits uint64) {
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		return bits
	}
	for clause := range strings.SplitSeq(mode, ",") {
		who, what, _ := strings.Cut(strings.Replace(clause, "=", "+", 1), "+")
		for _, right := range []struct {
			who, what string
			bit       uint64
		}{{"oa", "r", 0o004}, {"oa", "w", 0o002}, {"ua", "s", 0o4000}} {
			applies := strings.ContainsAny(who, right.who) || who == "" && right.what == "s"
			if applies && strings.Contains(what, right.what) {
				bits |= right.bit
			}
		}
	}
	return bits
}
