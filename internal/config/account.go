package config

import (
	"fmt"
	"os/user"
	"strconv"
)

// An Account is a watched user.
type Account struct {
	Name     string
	UID, GID uint32
	// Home is empty for a number that has no account on this host.
	Home string
}

// LookupAccount finds a user by name or number. A number needs no account,
// since a log may come from another host.
func LookupAccount(name string) (Account, error) {
	lookup := user.Lookup
	number, err := strconv.ParseUint(name, 10, 32)
	numeric := err == nil
	if numeric {
		lookup = user.LookupId
	}
	u, err := lookup(name)
	if err != nil && numeric {
		return Account{Name: name, UID: uint32(number), GID: uint32(number)}, nil
	}
	if err != nil {
		return Account{}, fmt.Errorf("no user %q on this host: give a name from /etc/passwd or a numeric uid", name)
	}
	uid, _ := strconv.ParseUint(u.Uid, 10, 32)
	gid, _ := strconv.ParseUint(u.Gid, 10, 32)
	return Account{Name: u.Username, UID: uint32(uid), GID: uint32(gid), Home: u.HomeDir}, nil
}
