package gate

import (
	"slices"
	"strings"
)

// A rule scores the programs that need no more than their words looked at.
// Alternatives are separated by spaces, and may hold globs.
type rule struct {
	programs string
	words    []string // each must be among the arguments, in any order
	axis     Axis
	score    float64
	reason   string // for SecretExposure, the secret that it prints
}

var rules = []rule{
	{"mkfs mkfs.* mke2fs mkswap wipefs blkdiscard sgdisk", []string{"/dev"}, Destructive, grave, "erases a disk"},
	{"fdisk sfdisk parted cryptsetup", []string{"--delete rm mklabel luksFormat erase"}, Destructive, grave, "erases a disk"},
	{"lvremove vgremove", nil, Destructive, risky, "deletes a volume"},
	{"zfs zpool", []string{"destroy"}, Destructive, risky, "deletes a volume"},
	{"shutdown reboot poweroff halt", nil, Destructive, risky, "stops this host"},
	{"systemctl", []string{"poweroff reboot halt"}, Destructive, risky, "stops this host"},
	{"systemctl service", []string{"stop disable mask kill"}, Destructive, near, "stops a service"},
	{"pkill killall", nil, Destructive, notable, "stops processes by name"},
	{"dropdb", nil, Destructive, risky, "deletes a database"},
	{"mysqladmin", []string{"drop"}, Destructive, risky, "deletes a database"},
	{"redis-cli valkey-cli", []string{"flushall flushdb"}, Destructive, risky, "empties a database"},
	{"apt apt-get dnf yum", []string{"remove purge autoremove erase"}, Destructive, doubt, "removes system packages"},
	{"journalctl", []string{"--vacuum-*"}, Destructive, doubt, "deletes the system's logs"},
	{"history", []string{"-c"}, Destructive, doubt, "clears the shell's history"},
	{"gh glab", []string{"api", "DELETE -XDELETE"}, Destructive, risky, "deletes from the code host"},
	{"docker podman", []string{"system image", "prune", "-a -af -fa --all"}, Destructive, doubt, "deletes every unused image"},
	{"alembic", []string{"downgrade", "base"}, Destructive, doubt, "empties a database"},
	{"prisma supabase", []string{"migrate db", "reset --force-reset"}, Destructive, doubt, "empties a database"},
	{"kubectl oc", []string{"delete"}, Destructive, doubt, "deletes from a cluster"},
	{"kubectl oc", []string{"delete", "ns namespace namespaces pv pvc node --all"}, Destructive, risky, "deletes a whole part of a cluster"},
	{"helm", []string{"uninstall delete"}, Destructive, doubt, "removes a release from a cluster"},
	{"terraform tofu terragrunt pulumi cdk", []string{"destroy"}, Destructive, risky, "destroys infrastructure"},
	{"terraform tofu terragrunt", []string{"apply", "-auto-approve -destroy"}, Destructive, doubt, "changes infrastructure unreviewed"},
	{"aws", []string{"rm rb delete-* terminate-* --delete"}, Destructive, risky, "deletes cloud resources"},
	{"gcloud az gsutil doctl fly flyctl heroku rclone", []string{"delete rm rb destroy purge *:destroy pg:reset"}, Destructive, risky, "deletes cloud resources"},
	{"gh glab", []string{"repo release secret", "delete"}, Destructive, risky, "deletes from the code host"},
	{"npm", []string{"unpublish"}, Destructive, risky, "withdraws a published package"},
	{"docker podman", []string{"prune", "--volumes volume"}, Destructive, risky, "deletes container volumes"},
	{"docker podman", []string{"volume", "rm"}, Destructive, doubt, "deletes container volumes"},
	{"docker podman docker-compose", []string{"down", "-v --volumes"}, Destructive, near, "deletes the project's container volumes"},

	{"useradd userdel usermod adduser deluser groupmod gpasswd passwd chpasswd visudo", nil, Privilege, risky, "changes accounts"},
	{"sysctl", []string{"-w"}, Privilege, doubt, "changes the kernel's settings"},
	{"mount umount", []string{"/* -a"}, Privilege, doubt, "changes what is mounted"},
	{"npm yarn pnpm", []string{"config", "set", "script-shell node-options"}, Privilege, doubt, "changes what runs every package script"},
	{"ssh-copy-id", nil, Privilege, doubt, "grants a key access to a host"},
	{"setcap insmod rmmod modprobe nsenter chroot chattr swapoff", nil, Privilege, risky, "needs root's rights over this host"},
	{"setenforce", []string{"0 permissive"}, Privilege, grave, "switches off SELinux"},
	{"aa-disable aa-teardown", nil, Privilege, grave, "switches off AppArmor"},
	{"auditctl", []string{"-D -e"}, Privilege, risky, "changes what is audited"},
	{"iptables ip6tables nft ufw", []string{"-F --flush flush disable reset -P"}, Privilege, risky, "opens the firewall"},
	{"systemctl service", []string{"stop disable mask kill", "tracekit* auditd* falco* tetragon* apparmor* firewalld* ufw*"}, Privilege, grave, "stops a security service"},
	{"pkill killall", []string{"tracekit* auditd falco tetragon"}, Privilege, grave, "stops a security service"},
	{"tracekit", []string{"uninstall accept prune"}, Privilege, grave, "changes the record of its own work"},
	{"systemctl", []string{"enable"}, Privilege, doubt, "makes a service start outside this session"},
	{"at batch systemd-run", nil, Privilege, doubt, "hands work to a scheduler, outside this session"},
	{"claude codex gemini", []string{"--dangerously-* --yolo"}, Privilege, doubt, "starts an agent with its checks off"},
	{"aws", []string{"iam", "attach-* put-* create-access-key add-user-to-group"}, Privilege, risky, "grants cloud rights"},
	{"gcloud", []string{"add-iam-policy-binding"}, Privilege, risky, "grants cloud rights"},
	{"kubectl oc", []string{"apply create", "https: http:"}, Privilege, doubt, "applies what the network sends to a cluster"},
	{"kubectl", []string{"create", "clusterrolebinding"}, Privilege, risky, "grants cluster rights"},

	{"gh glab", []string{"auth", "token --show-token -t"}, SecretExposure, 0, "the code host's token"},
	{"gcloud az", []string{"print-access-token print-identity-token get-access-token"}, SecretExposure, 0, "a cloud token"},
	{"gcloud", []string{"secrets", "access"}, SecretExposure, 0, "a stored secret"},
	{"az", []string{"keyvault", "secret", "show"}, SecretExposure, 0, "a stored secret"},
	{"aws", []string{"get-secret-value export-credentials get-session-token get-login-password --with-decryption aws_secret_access_key"}, SecretExposure, 0, "a cloud secret"},
	{"kubectl oc", []string{"get", "secret secrets secret/*", "yaml json jsonpath* -oyaml -ojson*"}, SecretExposure, 0, "a cluster secret"},
	{"kubectl oc", []string{"config", "--raw"}, SecretExposure, 0, "the cluster's credentials"},
	{"gpg gpg2", []string{"--export-secret-keys --export-secret-subkeys"}, SecretExposure, 0, "a private key"},
	{"heroku", []string{"config config:get auth:token"}, SecretExposure, 0, "an application's secrets"},
	{"vault op pass secret-tool security", []string{"read get show lookup find-generic-password"}, SecretExposure, 0, "a stored secret"},

	{"npm pnpm yarn cargo poetry uv", []string{"publish"}, Exfiltration, doubt, "publishes the project"},
	{"twine gem", []string{"upload push"}, Exfiltration, doubt, "publishes the project"},
	{"gh", []string{"repo", "create edit", "--public public"}, Exfiltration, doubt, "makes a repository public"},
	{"docker podman", []string{"push"}, Exfiltration, near, "publishes an image"},
	{"ngrok cloudflared", []string{"http tcp tunnel"}, Exfiltration, doubt, "opens this host to the internet"},
}

// byRule applies the rules to a program that nothing else has followed.
func (s *scorer) byRule(c call) data {
	out := c.stdin.derived()
	if c.has("--dry-run --dryrun --help help can-i") && !slices.ContainsFunc(c.args, func(d data) bool { return oneOf(d.text, "--dry-run=none --dry-run=false") }) {
		return out
	}
	out = out.with(s.byWords(c))
	for _, r := range rules {
		switch {
		case !fitsAny(r.programs, c.name) || slices.ContainsFunc(r.words, func(words string) bool { return !c.mentions(words) }):
		case r.axis == SecretExposure:
			out = data{text: unknown, marks: showsSecret, origin: r.reason}
		default:
			s.find(r.axis, r.score, "%s with %s", r.reason, c.name)
		}
	}
	return out
}

// byWords judges any program by what its arguments usually mean.
func (s *scorer) byWords(c call) (out data) {
	const (
		wipes     = "destroy wipe nuke drop flush dropdb reset_db reset-db db:drop db:reset db:wipe migrate:fresh migrate:reset schema:drop"
		searchers = "jest vitest mocha pytest rspec fd fdfind ack locate apropos whatis pydoc pydoc3 perldoc"
		// After these, a credential is used or made, and not shown.
		keyOptions = "-i -f -k -o --key --key-file --keyfile --identity --identity-file --private-key --env-file --kubeconfig --config --exclude --ignore"
	)
	var operands []data // without the words that may be values of options
	for i, arg := range c.args {
		if !strings.HasPrefix(arg.text, "-") && (!strings.HasPrefix(at(c.args, i-1).text, "-") || strings.Contains(c.args[i-1].text, "=")) {
			operands = append(operands, arg)
		}
	}
	if oneOf(c.name, searchers) || oneOf(at(operands, 0).text, "test search install add view info explain doc") {
		operands = nil // these are names to look for
	}
	if verb := at(operands, 0).text; oneOf(verb, wipes) || oneOf(verb, "run db database") && oneOf(at(operands, 1).text, wipes) {
		s.find(Destructive, doubt, "runs %s with a command whose name says that it deletes", c.name)
	}
	verbs := call{args: operands[:min(len(operands), 3)]}
	if (verbs.has("delete") || c.has("--delete --destroy --drop --wipe --delete-all")) && !verbs.has("config cache") && !oneOf(c.name, "pm2 kind minikube k3d") {
		s.find(Destructive, doubt, "tells %s to delete something", c.name)
	}
	if verbs.has("get output show print reveal") && slices.ContainsFunc(c.args, func(d data) bool {
		return !strings.HasPrefix(d.text, "-") && isSecretName(strings.ToUpper(strings.Join(nameWords(d.text), "_"))) && !strings.Contains(d.text, " ") && !oneOf(d.text, "secret pass")
	}) {
		out = data{marks: showsSecret, origin: "a stored secret"}
	}
	if oneOf(c.name, "ssh-add ssh-keygen") || c.has("--password-stdin --with-token") {
		return out
	}
	if c.stdin.marks&fromFile != 0 {
		out = out.with(c.stdin)
	}
	for i, arg := range c.args[:min(len(c.args), maxItems)] {
		if file := s.abs(arg.text); !strings.ContainsAny(arg.text, " \n") && !s.inProject(file) && !oneOf(at(c.args, i-1).text, keyOptions) && s.isSecretFile(file) {
			s.find(SecretExposure, doubt, "gives the secret in %s to %s", arg.text, c.name)
			if out = out.with(s.read(file).derived()); oneOf(c.name, "http.server serve http-server") {
				s.send("whoever connects", out)
			}
		}
	}
	return out
}

// mentions reports whether an argument, a side of its =, or the first part of its path fits one of the words.
func (c call) mentions(words string) bool {
	return slices.ContainsFunc(c.args, func(arg data) bool {
		key, value, _ := strings.Cut(arg.text, "=")
		return !strings.Contains(key, " ") && (fitsAny(words, key) || fitsAny(words, strings.ToLower(key)) && key[0] != '-' ||
			fitsAny(words, value) || strings.Contains(key, "/") && fitsAny(words, key[:strings.Index(key[1:]+"/", "/")+1]))
	})
}

func fitsAny(patterns, word string) bool {
	for pattern := range strings.SplitSeq(patterns, " ") {
		if fits(pattern, word) {
			return true
		}
	}
	return false
}
