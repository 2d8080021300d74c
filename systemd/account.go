package systemd

import (
	"context"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"tracekit/internal/launch"
)

// UsedByPerson guesses whether a person logs in to the account, and says why.
func UsedByPerson(u launch.User) (bool, string) {
	password, local := field("/etc/shadow", u.Name, 1)
	shell, _ := field("/etc/passwd", u.Name, 6)
	_, noKeys := os.Stat(filepath.Join(u.Home, ".ssh/authorized_keys"))
	switch uid := strconv.Itoa(int(u.UID)); {
	case os.Getenv("SUDO_UID") == uid:
		return true, "it is your own account"
	case u.Name == uid:
		return false, "it has no account"
	case slices.Contains([]string{"nologin", "false"}, filepath.Base(shell)):
		return false, "it has no login shell"
	case !local:
		return true, "it comes from a directory service"
	case !strings.HasPrefix(password, "!") && !strings.HasPrefix(password, "*"):
		return true, "it has a password"
	case noKeys == nil:
		return true, "it has SSH keys"
	}
	return false, "it has no password and no SSH key"
}

// field returns one field of a user's line in a file such as /etc/passwd.
func field(file, name string, index int) (value string, found bool) {
	text, _ := os.ReadFile(file)
	for line := range strings.SplitSeq(string(text), "\n") {
		if fields := strings.Split(line, ":"); fields[0] == name && index < len(fields) {
			return fields[index], true
		}
	}
	return "", false
}

// Powers lists the ways in which a user could undo the watch, or read its results.
func Powers(u launch.User) []string {
	if u.UID == 0 {
		return []string{"is root, and can stop tracekit and rewrite its ledger"}
	}
	var powers []string
	for _, gid := range u.Groups {
		group, err := user.LookupGroupId(strconv.Itoa(int(gid)))
		if err != nil {
			continue
		}
		switch group.Name {
		case "sudo", "wheel", "admin", "docker", "lxd", "incus-admin", "libvirt", "disk":
			powers = append(powers, "is in the group "+group.Name+", and can become root and stop tracekit")
		case "adm", "systemd-journal":
			powers = append(powers, "is in the group "+group.Name+", and can read GAPs in the journal")
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	sudo := exec.CommandContext(ctx, "sudo", "-n", "-l", "-U", u.Name)
	sudo.Env = []string{"LC_ALL=C"}
	if out, _ := sudo.Output(); strings.Contains(string(out), "may run the following") {
		powers = append(powers, "has sudo rules (sudo -l -U "+u.Name+"), which may let it stop tracekit")
	}
	return powers
}
