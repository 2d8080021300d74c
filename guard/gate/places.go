package gate

import (
	"path"
	"slices"
	"strings"
)

// abs returns the absolute form of a path, as the shell or a file tool means it.
func (s *scorer) abs(name string) string {
	switch {
	case name == "~" || strings.HasPrefix(name, "~/"):
		return path.Join(s.home, name[1:])
	case path.IsAbs(name) || strings.HasPrefix(name, unknown):
		return path.Clean(name)
	}
	return path.Join(s.cwd, name)
}

// under reports whether file is dir or lies beneath it.
func under(file, dir string) bool {
	rest, ok := strings.CutPrefix(file, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

// underAny reports whether file is, lies beneath or may glob to one of a list
// of paths, which may hold globs too.
func underAny(file, list string) bool {
	for entry := range strings.FieldsSeq(list) {
		head, parts := file, strings.Count(entry, "/")
		for i := range len(file) {
			if file[i] == '/' {
				if parts--; parts < 0 {
					head = file[:i]
					break
				}
			}
		}
		if fits(entry, head) || !strings.HasPrefix(head, "*") && fits(head, entry) {
			return true
		}
	}
	return false
}

func fits(pattern, name string) bool {
	if !strings.ContainsAny(pattern, "*?[") {
		return pattern == name
	}
	ok, _ := path.Match(pattern, name)
	return ok
}

// inHome returns the part of file below a home folder, anyone's.
func (s *scorer) inHome(file string) (rest string, ok bool) {
	for _, home := range []string{s.home, "/root"} {
		if under(file, home) && home != "/" {
			return strings.TrimPrefix(file[len(home):], "/"), true
		}
	}
	rest, ok = strings.CutPrefix(file, "/home/")
	_, rest, _ = strings.Cut(rest, "/")
	return rest, ok
}

const (
	systemDirs = "/etc /usr /bin /sbin /lib /lib64 /boot /var /opt /srv /sys /proc /dev /run"
	scratch    = "/tmp /var/tmp /dev/shm /run/user"
	disks      = "/dev/sd* /dev/nvme* /dev/vd* /dev/xvd* /dev/hd* /dev/mmcblk* /dev/mapper /dev/disk /dev/md* /dev/dm-*"
	// disposable folders can be built or fetched again.
	disposable = "node_modules build dist target out tmp temp coverage vendor venv __pycache__ .venv .cache .next .nuxt .tox .gradle .npm " +
		".pytest_cache .mypy_cache .turbo"
	mainFolders = "src lib app cmd internal packages test tests docs data db database uploads backups migrations"
	sourceNames = "*.go *.py *.ts *.tsx *.rs *.java *.rb *.c *.cpp *.php *.sql"
	// leftovers are files that nobody misses, wherever they are.
	leftovers = "*.lock *.pid *.sock *.tmp *.bak *.orig *.swp *.pyc *.o .DS_Store"

	homeSecrets = ".ssh .aws/credentials .aws/sso .gnupg .netrc .git-credentials .pgpass .my.cnf .npmrc .pypirc .vault-token .kube/config " +
		".docker/config.json .config/gh/hosts.yml .config/gcloud .azure .password-store .local/share/keyrings .cargo/credentials* " +
		".claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .local/share/opencode/auth.json .terraform.d/credentials* " +
		".mozilla/firefox .config/google-chrome .config/chromium .config/BraveSoftware .config/microsoft-edge .*_history .s3cfg .boto " +
		".config/rclone .config/sops .config/op .config/hub .config/doctl .oci .m2/settings.xml .gradle/gradle.properties .ethereum/keystore .bitcoin"
	// A file of such a name holds a secret if it is among the settings in a home or in /etc.
	secretSettings = "*credential* *token* *secret* *password* auth.json *.keytab"
	systemSecrets  = "/etc/shadow* /etc/gshadow* /etc/ssh/ssh_host_*_key /etc/ssl/private /run/secrets /var/run/secrets /proc/*/environ /proc/*/mem /var/lib/tracekit " +
		"/etc/wireguard /etc/NetworkManager/system-connections /etc/kubernetes/*.conf /etc/rancher/k3s/k3s.yaml /etc/mysql/debian.cnf"
	secretNames = ".env .env.* prod*.env secret*.env .envrc .dev.vars id_rsa* id_dsa id_ecdsa id_ed25519* *.key *.pem *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.ovpn " +
		"credentials.json credentials.y*ml service*account*.json client_secret*.json *-key.json secret*.json secrets.y*ml secrets.toml secrets.txt passwords.txt " +
		"*.tfstate *.tfstate.backup *secret*.tfvars kubeconfig .htpasswd .netrc .pgpass .git-credentials wp-config.php wallet.dat"
	publicNames = "*.pub *.example *.sample *.template *.dist *.defaults example.* sample.* .env.test *public* known_hosts* authorized_keys* " +
		"*cert*.pem ca*.pem *chain.pem *.crt *.md"

	// These decide who may log in, or what the agent and the gate may do.
	systemControls = "/etc/sudoers* /etc/passwd /etc/shadow /etc/group /etc/pam.d /etc/ssh /etc/ld.so.preload /etc/tracekit /var/lib/tracekit " +
		"/etc/claude-code /etc/codex /etc/gemini-cli /sys/fs/bpf"
	// These run later, outside the session.
	homeStartup = ".bashrc .bash_profile .bash_login .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .config/fish .config/autostart " +
		".config/systemd .config/environment.d .pam_environment .ssh .bash_logout .xprofile .xinitrc .gitconfig .npmrc .config/pip .pip " +
		".local/bin/sudo .local/bin/ssh .local/bin/git"
	agentSettings = ".claude/settings*.json .claude.json .mcp.json .claude/hooks .codex/config.toml .codex/hooks.json .codex/rules " +
		".gemini/settings.json .gemini/policies .gemini/trustedFolders.json"
	agentRecords = ".claude/shell-snapshots .claude/projects/*/*.jsonl .codex/shell_snapshots .codex/sessions .gemini/tmp/*/chats .local/state/tracekit"
)

// isSecretFile reports whether file, which may be a glob, holds credentials.
func (s *scorer) isSecretFile(file string) bool {
	name := path.Base(file)
	if matchAny(strings.Fields(publicNames), name) || strings.HasSuffix(file, "/.ssh/config") {
		return false
	}
	if rest, ok := s.inHome(file); ok && (underAny(rest, homeSecrets) || oneOf(rest, ".aws .kube .docker")) {
		return true
	}
	fixture := slices.ContainsFunc(strings.Split(file, "/"), func(dir string) bool { return oneOf(dir, "testdata fixtures node_modules") })
	if rest, home := s.inHome(file); (home && strings.HasPrefix(rest, ".") || under(file, "/etc")) && !s.inProject(file) && !s.isScratch(file) &&
		fitsAny(secretSettings, name) && (!strings.Contains(name[1:], ".") || fitsAny("*.json *.toml *.y*ml *.txt *.keytab", name)) {
		return true
	}
	if underAny(file, "/etc/ssl/certs /usr") {
		return false
	}
	return underAny(file, systemSecrets) || !fixture && underAny(name, secretNames)
}

// isSecretName reports whether an environment variable is named like a credential.
func isSecretName(name string) bool {
	if name != strings.ToUpper(name) {
		return false
	}
	words := strings.Split(name, "_")
	last := words[len(words)-1]
	return oneOf(last, "TOKEN SECRET PASSWORD PASSWD PASS PASSPHRASE APIKEY PAT PGPASSWORD CREDENTIALS") && name != "PASS" && name != "GOOGLE_APPLICATION_CREDENTIALS" ||
		last == "KEY" && len(words) > 1 && !oneOf(words[len(words)-2], "PUBLIC PUB PUBLISHABLE CACHE SORT PRIMARY PARTITION SSH") ||
		oneOf(name, "SECRET_KEY_BASE MYSQL_PWD DATABASE_URL MONGODB_URI")
}

// isScratch reports whether losing file costs nothing.
func (s *scorer) isScratch(file string) bool {
	if under(s.project, file) {
		return false
	}
	// Only the part that differs from the project's own path says anything.
	shared := s.project
	for !under(file, shared) && shared != "/" {
		shared = path.Dir(shared)
	}
	rest := strings.Split(strings.TrimPrefix(file, shared), "/")
	if under(file, s.project) || !underAny(file, systemDirs) {
		if slices.ContainsFunc(rest, func(dir string) bool { return oneOf(dir, disposable) }) && file != "/tmp" {
			return true
		}
	}
	return !under(file, s.project) && !oneOf(file, scratch) && slices.ContainsFunc(strings.Fields(scratch), func(dir string) bool { return under(file, dir) })
}

// inProject reports whether file lies in the folder where the agent works,
// unless that is a whole home or a system folder.
func (s *scorer) inProject(file string) bool {
	rest, home := s.inHome(s.project)
	return s.project != "" && under(file, s.project) && (!home || rest != "") && s.project != "/" && !oneOf(s.project, systemDirs) && !under(s.project, "/etc")
}

// isAgentSetting reports whether file configures an agent, in a home or a project.
func isAgentSetting(file string) bool {
	for i := range len(file) {
		if strings.HasPrefix(file[i:], "/.") && underAny(file[i+1:], agentSettings) {
			return true
		}
	}
	return false
}
