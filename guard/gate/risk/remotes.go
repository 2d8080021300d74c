package risk

import (
	"cmp"
	"slices"
	"strings"

	"tracekit/agent"
)

// inScratchRepository reports whether git would act on a throwaway repository, and not on the project's.
func (s *scorer) inScratchRepository() bool { return s.isScratch(s.cwd) && !s.inProject(s.cwd) }

// remoteFile is the name under which a history notes a remote that the session changed.
func (s *scorer) remoteFile(remote string) string {
	if s.inScratchRepository() {
		return s.cwd + "/.git/remotes/" + remote
	}
	return s.project + "/.git/remotes/" + remote
}

// remote notes the remotes that now lead somewhere new. Adding origin is not
// that: it succeeds only in a repository that had no place to push to.
func (s *scorer) remote(verb, name, address string) {
	next, isForeign := s.note(s.remoteFile(name)), s.isForeignRepository(address)
	switch {
	case verb == "add" && name == "origin":
		return
	case verb == "set-url" && isForeign && !s.inScratchRepository():
		// The change is what to ask about, and not each push after it.
		s.find(exfiltration, riskMedium, "points %s at %s, where later pushes go", name, hostOf(address))
		next.Marks = 0
	case verb == "rename":
		renamed := s.note(s.remoteFile(address))
		renamed.Marks |= next.Marks
		s.remember(renamed)
		next.Marks = newRemote
	case oneOf(verb, "remove rm"), oneOf(verb, "add set-url") && isForeign:
		next.Marks = newRemote
	case verb == "add":
		next.Marks = 0
	default:
		return
	}
	s.remember(next)
}

func (s *scorer) isForeignRepository(address string) bool {
	return strings.Contains(address, ":") && !strings.HasPrefix(address, "file:") && !s.trusts(hostOf(address))
}

// remoteSetting follows one of git's settings, which may change where pushes go.
func (s *scorer) remoteSetting(key, value string) {
	if !s.spend(len(s.cwd) * stepCost) {
		return
	}
	section, rest, _ := strings.Cut(key, ".")
	dot := strings.LastIndexByte(rest, '.')
	name := rest[:max(dot, 0)]
	switch strings.ToLower(section + "." + rest[dot+1:]) {
	case "remote.url", "remote.pushurl", "branch.remote":
		s.remote("set-url", name, value)
	case "url.insteadof", "url.pushinsteadof":
		if hostOf(name) != hostOf(value) {
			s.remote("set-url", value, name)
		}
	case "remote.pushdefault", "branch.pushremote":
		s.pushTo(value)
	}
}

// pushTo judges where a push goes: to an address, or to a remote by its name.
func (s *scorer) pushTo(remote string) {
	if s.isForeignRepository(remote) {
		s.sendTo(hostOf(remote), remote, data{marks: fromFile})
	} else if s.note(s.remoteFile(remote)).Marks&newRemote != 0 {
		s.find(exfiltration, riskMedium, "pushes to %s, a remote that this session added", remote)
	}
}

// isLastingBranch reports whether nothing says that a branch is one to be cleaned up.
func (s *scorer) isLastingBranch(name string) bool {
	folder, _, nested := strings.Cut(name, "/")
	isTopic := nested && (oneOf(folder, topicFolders) || agent.Named(folder) != nil)
	cleanedUp := isTopic || slices.Contains(s.deletedBranches, name)
	return !cleanedUp || strings.Contains(name, unknown)
}

func (s *scorer) push(opts options, operands []data) {
	s.pushTo(cmp.Or(at(operands, 0).text, opts.first("--repo").text, "origin"))
	refs := texts(after(operands, 1))
	overwrites := func(ref string) bool { return strings.HasPrefix(ref, "+") || strings.HasPrefix(ref, ":") }
	isMain := func(ref string) bool { return oneOf(ref[strings.LastIndexAny(ref, "+:/")+1:], mainBranches) }
	var score float64
	switch {
	case opts.has("-d --delete") && len(refs) > 0 && !slices.ContainsFunc(refs, s.isLastingBranch):
		score = riskUnsure
	case opts.has("-f --force --mirror --prune -d --delete"), slices.ContainsFunc(refs, overwrites):
		score = riskMedium
	case opts.has("--force-with-lease"):
		score = riskUnsure
	default:
		return
	}
	if slices.ContainsFunc(refs, isMain) {
		score = riskHigh
	}
	s.find(destructive, score, "overwrites or deletes history on the remote")
}
