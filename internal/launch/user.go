// Package launch runs a command as another user, as if that user had typed it:
// with their groups and home, and with this terminal, its signals and this
// environment.
package launch

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"strings"
)

// A User is an account, or a bare uid that has none.
type User struct {
	Name     string // the uid in digits when there is no account
	UID, GID uint32
	Groups   []uint32
	Home     string // empty when there is no account
}

// Lookup resolves a name or a number. The empty string is the user who called
// sudo, or else the current one.
func Lookup(name string) (User, error) {
	if name == "" && os.Getuid() == 0 {
		name = os.Getenv("SUDO_UID")
	}
	if name == "" {
		name = strconv.Itoa(os.Getuid())
	}
	find := user.Lookup
	uid, numeric := parseID(name)
	if numeric {
		find = user.LookupId
	}
	if account, err := find(name); err == nil {
		groups, err := account.GroupIds()
		if err != nil {
			return User{}, fmt.Errorf("groups of user %s: %w", name, err)
		}
		return newUser(account, groups)
	}
	if account, groups := fromDirectory(name); account != nil {
		return newUser(account, groups)
	}
	if numeric {
		return User{Name: name, UID: uid, GID: uid}, nil
	}
	return User{}, fmt.Errorf("no user is named %q; give an account's name or a uid", name)
}

// fromDirectory finds accounts of LDAP and the like, which os/user cannot
// see without cgo.
func fromDirectory(name string) (account *user.User, groups []string) {
	entry, err := exec.Command("/usr/bin/getent", "passwd", "--", name).Output()
	fields := strings.Split(string(entry), ":")
	if err != nil || len(fields) != 7 {
		return nil, nil
	}
	ids, err := exec.Command("/usr/bin/id", "-G", "--", fields[0]).Output()
	if err != nil {
		return nil, nil
	}
	return &user.User{Username: fields[0], Uid: fields[2], Gid: fields[3], HomeDir: fields[5]}, strings.Fields(string(ids))
}

func newUser(account *user.User, groups []string) (User, error) {
	var ids []uint32
	for _, text := range append([]string{account.Uid, account.Gid}, groups...) {
		id, ok := parseID(text)
		if !ok {
			return User{}, fmt.Errorf("user %s has the invalid id %q", account.Username, text)
		}
		ids = append(ids, id)
	}
	return User{Name: account.Username, UID: ids[0], GID: ids[1], Groups: ids[2:], Home: account.HomeDir}, nil
}

// parseID refuses the largest number, which the kernel reads as "no change".
func parseID(text string) (uint32, bool) {
	id, err := strconv.ParseUint(text, 10, 32)
	return uint32(id), err == nil && id != math.MaxUint32
}
