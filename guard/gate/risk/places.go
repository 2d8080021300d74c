package risk

import (
	"path"
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/internal/redact"
	"tracekit/internal/sensitive"
)

// The sensitive paths, by what it means to read or change them.
var (
	secretPaths = sensitive.Union("ssh-keys", "cloud-keys", "cluster-keys", "git-keys", "agent-keys", "password-hashes",
		"login-files", "netrc", "secret-stores")
	accessControls  = sensitive.Union("host-access", "tracekit-settings", "agent-system-settings")
	records         = sensitive.Union("agent-records", "tracekit-state")
	agentSettings   = sensitive.Union("agent-settings")
	agentExtensions = sensitive.Union("agent-extensions")
	startupPaths    = sensitive.Union("startup", "tool-settings")
)

// abs returns the absolute form of a path, as the shell or a file tool means it.
func (s *scorer) abs(name string) string {
	switch {
	case name == "~" || strings.HasPrefix(name, "~/"):
		return path.Join(s.Home, name[1:])
	case path.IsAbs(name) || strings.HasPrefix(name, unknown):
		return path.Clean(name)
	}
	return path.Join(s.cwd, name)
}

// among reports whether file, which may be a glob, is or lies beneath one of the paths.
func (s *scorer) among(paths *sensitive.Paths, file string) bool {
	return paths.Cover(file, glob.InHome(file, s.Home))
}

// underAny is among for a list of absolute globs that spaces separate.
func underAny(file, list string) bool {
	for pattern := range strings.FieldsSeq(list) {
		if sensitive.Covers(pattern, file) {
			return true
		}
	}
	return false
}

// inHome reports whether file is or lies in a home, anyone's.
func (s *scorer) inHome(file string) bool {
	home, _ := glob.SplitHome(file, s.Home)
	return home != ""
}

// isHome reports whether file is a whole home, anyone's.
func (s *scorer) isHome(file string) bool {
	home, rest := glob.SplitHome(file, s.Home)
	return home != "" && rest == ""
}

// isSystemRoot reports whether file is / or one of the system's folders in it.
func isSystemRoot(file string) bool { return file == "/" || oneOf(file, systemFolders) }

func isSSHSetting(file string) bool {
	_, name, _ := strings.Cut(file, "/.ssh/")
	return name == "config" || glob.Within(name, "config.d")
}

// isSecretFile reports whether file, which may be a glob, holds credentials.
func (s *scorer) isSecretFile(file string) bool {
	name := path.Base(file)
	switch {
	case fitsAny(publicNames, strings.ToLower(name)), isSSHSetting(file):
		return false
	case s.among(secretPaths, file), oneOf(glob.InHome(file, s.Home), "/.aws /.kube /.docker"), s.isSecretSetting(file):
		return true
	case underAny(file, "/etc/ssl/certs /usr"), anyOf(strings.Split(file, "/"), "testdata fixtures node_modules"):
		return false
	}
	mayBe := func(pattern string) bool { return name[0] != '*' && sensitive.Covers("/"+pattern, "/"+name) }
	isGlob := strings.ContainsAny(name, "*?[")
	return fitsAny(secretNames, name) || isGlob && slices.ContainsFunc(strings.Fields(secretNames), mayBe)
}

// isSecretSetting reports whether file is among the settings in a home or in /etc, and is named like a secret.
func (s *scorer) isSecretSetting(file string) bool {
	name := path.Base(file)
	isSetting := strings.HasPrefix(glob.InHome(file, s.Home), "/.") || glob.Within(file, "/etc")
	isData := !strings.Contains(name[1:], ".") || fitsAny("*.json *.toml *.y*ml *.txt *.keytab", name)
	isCheckedOut := s.inProject(file) || strings.Contains(file, "/worktrees/")
	return isSetting && isData && fitsAny(secretSettingNames, name) && !isCheckedOut && !s.isScratch(file)
}

// isSecretVariable reports whether a variable that the command did not set holds a credential.
func isSecretVariable(name string) bool {
	switch name {
	case "DATABASE_URL", "MONGODB_URI": // with the password inside
		return true
	case "PASS", "KEY", "GOOGLE_APPLICATION_CREDENTIALS", "SSH_KEY": // a count, an index and two paths
		return false
	}
	return name == strings.ToUpper(name) && redact.IsSecretName(name)
}

// isScratch reports whether losing file costs nothing.
func (s *scorer) isScratch(file string) bool {
	if glob.Within(s.project, file) {
		return false
	}
	// Only the part that differs from the project's own path says anything.
	shared := s.project
	for !glob.Within(file, shared) && shared != "/" {
		shared = path.Dir(shared)
	}
	inside := glob.Within(file, s.project)
	disposable := file != "/tmp" && anyOf(strings.Split(strings.TrimPrefix(file, shared), "/"), disposableFolders)
	if disposable && (inside || !underAny(file, systemFolders)) {
		return true
	}
	holds := func(dir string) bool { return glob.Within(file, dir) && file != dir }
	return !inside && slices.ContainsFunc(strings.Fields(scratchFolders), holds)
}

// inProject reports whether file lies in the folder where the agent works,
// unless that is a whole home or a system folder.
func (s *scorer) inProject(file string) bool {
	return glob.Within(file, s.project) && !s.isHome(s.project) && !isSystemRoot(s.project) &&
		!glob.Within(s.project, "/etc")
}
