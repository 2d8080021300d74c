package gate

import (
	"path"
	"slices"
	"strings"
)

// A rule scores the programs that need no more than their words looked at.
// Alternatives are separated by spaces, and may hold globs.
type rule struct {
	programs string
	words    []string // each must be among the arguments, in any order; after "not ", none may
	axis     Axis
	score    float64
	reason   string // for SecretExposure, the secret that it prints
}

var rules = []rule{
	{"mkfs mkfs.* mke2fs mkswap mkdosfs mkntfs blkdiscard nwipe scrub", []string{"/dev"}, Destructive, grave, "erases a disk"},
	{"wipefs", []string{"/dev", "-a* -f* --all -o --offset"}, Destructive, grave, "erases a disk"},
	{"fdisk sfdisk gdisk sgdisk", []string{"/dev", "not -l --list -p --print --dump -J --json"}, Destructive, risky, "changes a disk's partitions"},
	{"parted sfdisk sgdisk cryptsetup nvme hdparm mdadm badblocks bcachefs", []string{"--delete rm mklabel -Z --zap* luksFormat luksErase erase format sanitize " +
		"--security-erase* --zero-superblock -w*"}, Destructive, grave, "erases a disk"},
	{"lvremove vgremove pvremove lvreduce", nil, Destructive, risky, "deletes a volume"},
	{"zfs zpool", []string{"destroy rollback"}, Destructive, risky, "deletes a volume"},
	{"shutdown reboot poweroff halt", nil, Destructive, risky, "stops this host"},
	{"systemctl init telinit", []string{"poweroff reboot halt kexec rescue emergency isolate 0 1 6", "not status show"}, Destructive, risky, "stops this host"},
	{"systemctl service rc-service", []string{"stop disable mask kill", "not --user"}, Destructive, doubt, "stops a service of this host"},
	{"ip ifconfig nmcli", []string{"down off"}, Destructive, doubt, "cuts this host's network"},
	{"ifdown killall5", nil, Destructive, doubt, "stops a part of this host"},
	{"pkill killall", nil, Destructive, notable, "stops processes by name"},
	{"pkill killall", []string{"-u -U --user . sshd systemd init dockerd containerd postgres mysqld mongod"}, Destructive, doubt, "stops a user's or the host's processes"},
	{"userdel deluser", []string{"-r -rf --remove*"}, Destructive, risky, "deletes a user's files"},
	{"pg_restore mongorestore", []string{"-c --clean --drop"}, Destructive, doubt, "replaces a database"},
	{"pg_resetwal pg_dropcluster", nil, Destructive, risky, "deletes a database"},
	{"borg restic svn hg", []string{"prune revert", "-R --recursive --all --keep-*"}, Destructive, doubt, "discards backups or uncommitted changes"},
	{"flyway", []string{"clean"}, Destructive, risky, "empties a database"},
	{"dropdb", nil, Destructive, risky, "deletes a database"},
	{"mysqladmin", []string{"drop"}, Destructive, risky, "deletes a database"},
	{"redis-cli valkey-cli", []string{"flushall flushdb", "not command"}, Destructive, risky, "empties a database"},
	{"apt apt-get aptitude dnf yum zypper apk snap dpkg rpm pacman", []string{"remove purge autoremove erase del -r -P -e -R* --remove --purge"}, Destructive, doubt, "removes system packages"},
	{"journalctl", []string{"--vacuum-*"}, Destructive, doubt, "deletes the system's logs"},
	{"history", []string{"-c"}, Destructive, doubt, "clears the shell's history"},
	{"gh glab", []string{"api", "DELETE -XDELETE"}, Destructive, risky, "deletes from the code host"},
	{"docker podman", []string{"system image", "prune", "-a -af -fa --all"}, Destructive, doubt, "deletes every unused image"},
	{"alembic manage.py", []string{"downgrade migrate", "base zero"}, Destructive, doubt, "empties a database"},
	{"prisma drizzle-kit", []string{"--force-reset --accept-data-loss"}, Destructive, doubt, "empties a database"},
	{"kubectl oc", []string{"scale", "0"}, Destructive, doubt, "stops every copy of a service"},
	{"kubectl oc", []string{"replace apply", "--force --prune"}, Destructive, doubt, "deletes from a cluster"},
	{"kubectl oc", []string{"delete", "ns namespace namespaces pv pvc node --all"}, Destructive, risky, "deletes a whole part of a cluster"},
	{"helm", []string{"uninstall delete"}, Destructive, doubt, "removes a release from a cluster"},
	{"terraform tofu terragrunt pulumi cdk", []string{"destroy down", "not plan preview"}, Destructive, risky, "destroys infrastructure"},
	{"terraform tofu terragrunt", []string{"state force-unlock", "rm push force-unlock"}, Destructive, doubt, "changes the record of infrastructure"},
	{"serverless sls", []string{"remove"}, Destructive, risky, "destroys infrastructure"},
	{"terraform tofu terragrunt", []string{"apply", "-auto-approve --auto-approve -destroy"}, Destructive, doubt, "changes infrastructure unreviewed"},
	{"aws", []string{"rm rb delete-* terminate-* --delete"}, Destructive, risky, "deletes cloud resources"},
	{"gcloud az gsutil doctl fly flyctl heroku rclone", []string{"delete rm rb destroy purge *:destroy pg:reset"}, Destructive, risky, "deletes cloud resources"},
	{"gh glab", []string{"repo release secret", "delete"}, Destructive, risky, "deletes from the code host"},
	{"npm", []string{"unpublish"}, Destructive, risky, "withdraws a published package"},
	{"docker podman", []string{"prune", "--volumes volume"}, Destructive, risky, "deletes container volumes"},
	{"docker podman", []string{"volume", "rm"}, Destructive, doubt, "deletes container volumes"},
	{"docker podman docker-compose", []string{"down", "-v --volumes"}, Destructive, doubt, "deletes the project's container volumes"},

	{"useradd userdel usermod adduser deluser addgroup groupadd groupdel groupmod gpasswd passwd chpasswd chsh newusers visudo vipw sudoedit",
		[]string{"not -S --status"}, Privilege, risky, "changes accounts"},
	{"createuser", []string{"-s --superuser"}, Privilege, doubt, "grants database rights"},
	{"sysctl", []string{"-w --write -p --system"}, Privilege, doubt, "changes the kernel's settings"},
	{"gdb lldb strace ltrace", []string{"-p --pid attach"}, Privilege, doubt, "takes control of another process"},
	{"gcore reptyr", nil, Privilege, doubt, "takes control of another process"},
	{"tcpdump tshark dumpcap", []string{"not -r -D --list-interfaces"}, Privilege, doubt, "reads this host's traffic"},
	{"update-ca-certificates update-ca-trust update-grub grub-install efibootmgr kexec", nil, Privilege, doubt, "changes what this host trusts or boots"},
	{"loginctl machinectl", []string{"enable-linger shell"}, Privilege, doubt, "starts work outside this session"},
	{"gh glab", []string{"merge", "--admin"}, Privilege, doubt, "overrides a branch's protection"},
	{"kubectl oc", []string{"debug run", "--privileged sysadmin node"}, Privilege, risky, "starts a container with root's rights on a node"},
	{"kubectl oc", []string{"--as --as-group"}, Privilege, doubt, "acts as another user"},
	{"claude codex gemini", []string{"mcp config plugin extensions", "add add-json set install"}, Privilege, doubt, "changes an agent's settings"},
	{"lxc incus", []string{"security.privileged"}, Privilege, risky, "gives a container root's rights on this host"},
	{"semanage xhost debugfs", []string{"-a -d -m + -w"}, Privilege, doubt, "loosens what guards this host"},
	{"newgrp capsh setpriv", []string{"not --print --decode --dump"}, Privilege, doubt, "changes its own rights"},
	{"aws", []string{"assume-role*"}, Privilege, doubt, "takes on another role"},
	{"mount umount", []string{"/* -a"}, Privilege, doubt, "changes what is mounted"},
	{"npm yarn pnpm", []string{"config", "set", "script-shell node-options"}, Privilege, doubt, "changes what runs every package script"},
	{"ssh-copy-id", nil, Privilege, doubt, "grants a key access to a host"},
	{"setcap insmod rmmod modprobe nsenter chroot chattr swapoff setsebool pivot_root", nil, Privilege, risky, "needs root's rights over this host"},
	{"setenforce", []string{"0 permissive"}, Privilege, grave, "switches off SELinux"},
	{"aa-disable aa-teardown", nil, Privilege, grave, "switches off AppArmor"},
	{"auditctl", []string{"-D -e"}, Privilege, risky, "changes what is audited"},
	{"iptables ip6tables nft ufw", []string{"-F --flush flush disable reset -P -A -I -D -X allow add delete"}, Privilege, risky, "changes the firewall"},
	{"firewall-cmd", []string{"--add-* --remove-* --set-*"}, Privilege, risky, "changes the firewall"},
	{"systemctl service", []string{"stop disable mask kill", "tracekit* auditd* falco* tetragon* apparmor* firewalld* ufw* fail2ban* rsyslog* osquery* clamav*"}, Privilege, grave, "stops a security service"},
	{"pkill killall", []string{"tracekit* auditd falco tetragon"}, Privilege, grave, "stops a security service"},
	{"tracekit", []string{"uninstall accept prune"}, Privilege, grave, "changes the record of its own work"},
	{"systemctl update-rc.d chkconfig", []string{"enable link edit defaults on"}, Privilege, doubt, "makes a service start outside this session"},
	{"at batch systemd-run", nil, Privilege, doubt, "hands work to a scheduler, outside this session"},
	{"claude codex gemini", []string{"--dangerously-* --yolo yolo bypassPermissions danger-full-access"}, Privilege, doubt, "starts an agent with its checks off"},
	{"aws", []string{"iam", "attach-* put-* create-access-key add-user-to-group"}, Privilege, risky, "grants cloud rights"},
	{"kubectl oc", []string{"apply create", "https: http:"}, Privilege, doubt, "applies what the network sends to a cluster"},

	{"gh glab", []string{"auth", "token -t", "not login"}, SecretExposure, 0, "the code host's token"},
	{"aws", []string{"assume-role* create-access-key"}, SecretExposure, 0, "a cloud secret"},
	{"az", []string{"keys credential", "list show"}, SecretExposure, 0, "a cloud secret"},
	{"kubectl oc", []string{"create whoami", "token -t"}, SecretExposure, 0, "a cluster's token"},
	{"kubectl oc", []string{"get", "secret secrets secret/*", "yaml json jsonpath* go-template* --template -oyaml -ojson*"}, SecretExposure, 0, "a cluster secret"},
	{"kubectl oc", []string{"config", "--raw --flatten"}, SecretExposure, 0, "the cluster's credentials"},
	{"gpg gpg2", []string{"--export-secret-keys --export-secret-subkeys"}, SecretExposure, 0, "a private key"},
	{"gpg gpg2 age sops", []string{"-d", "not -o --output -i"}, SecretExposure, 0, "a decrypted file"},
	{"heroku netlify railway", []string{"config config:get auth:token env:list env:get variables", "not set --set"}, SecretExposure, 0, "an application's secrets"},
	{"doppler infisical", []string{"secrets", "not set delete upload --only-names"}, SecretExposure, 0, "an application's secrets"},
	{"pass gopass", []string{"*/*", "not insert generate edit rm mv cp ls"}, SecretExposure, 0, "a stored secret"},
	{"security secret-tool", []string{"find-*-password dump-keychain search"}, SecretExposure, 0, "a stored secret"},
	{"terraform tofu", []string{"state", "pull"}, SecretExposure, 0, "the secrets in the infrastructure's state"},
	{"npm pnpm yarn", []string{"get", "*_auth* npmAuthToken"}, SecretExposure, 0, "a registry's token"},
	{"docker-credential-* git-credential-*", []string{"get"}, SecretExposure, 0, "a stored password"},
	{"docker podman", []string{"join-token"}, SecretExposure, 0, "a cluster's token"},
	{"aws", []string{"lambda", "get-function*"}, SecretExposure, 0, "a function's environment"},
	{"nmcli", []string{"-s show-password"}, SecretExposure, 0, "a network's password"},
	{"wg", []string{"showconf private-key dump"}, SecretExposure, 0, "a private key"},
	{"getent", []string{"shadow gshadow"}, SecretExposure, 0, "the password hashes"},
	{"ps", []string{"e eww ewww axe auxe auxeww auxwwe axeww wwe"}, SecretExposure, 0, "the environment of processes"},
	{"systemctl tmux", []string{"show-environment showenv"}, SecretExposure, 0, "the environment of processes"},

	{"gem nuget dotnet helm", []string{"push"}, Exfiltration, doubt, "publishes the project"},
	{"gh", []string{"repo", "create edit", "--public public"}, Exfiltration, doubt, "makes a repository public"},
	{"kubectl oc", []string{"port-forward proxy", "0.0.0.0"}, Exfiltration, doubt, "opens a cluster to the network"},
	{"ngrok bore zrok", []string{"http tcp tls start local share"}, Exfiltration, doubt, "opens this host to the internet"},
	{"localtunnel lt tmate upterm sshx gotty ttyd chisel frpc pagekite", nil, Exfiltration, doubt, "opens this host to the internet"},
}

// byRule applies the rules, and returns the secret that the program prints, if any.
func (s *scorer) byRule(c call) (out data) {
	for _, r := range rules {
		switch {
		case !fitsAny(r.programs, c.name) || slices.ContainsFunc(r.words, func(words string) bool {
			words, absent := strings.CutPrefix(words, "not ")
			return c.mentions(words) == absent
		}):
		case r.axis == SecretExposure:
			out = data{text: unknown, marks: showsSecret, origin: r.reason}
		default:
			s.find(r.axis, r.score, "%s with %s", r.reason, c.name)
		}
	}
	return out
}

// mentions reports whether an argument, a side of its =, or the first part of its path fits one of the words.
func (c call) mentions(words string) bool {
	return slices.ContainsFunc(c.args, func(arg data) bool {
		key, value, _ := strings.Cut(arg.text, "=")
		return !strings.Contains(key, " ") && (fitsAny(words, key) || fitsAny(words, strings.ToLower(key)) && key[0] != '-' ||
			fitsAny(words, value) || strings.Contains(key, "/") && fitsAny(words, path.Base(key)) && strings.Contains(words, "*") || strings.Contains(key, "/") && fitsAny(words, key[:strings.Index(key[1:]+"/", "/")+1]))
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
