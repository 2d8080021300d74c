package sensor

import (
	"path"
	"strings"
)

// IsNameService reports whether addr is a socket at which the C library looks
// up users, groups and hosts. Any program may connect to one unasked.
func IsNameService(addr string) bool {
	addr = strings.TrimPrefix(addr, "/var")
	switch addr {
	case "/run/nscd/socket", "/run/nslcd/socket", "/lib/sss/pipes/nss", "/run/samba/winbindd/pipe",
		"/run/systemd/resolve/io.systemd.Resolve", "/run/avahi-daemon/socket":
		return true
	}
	return strings.HasPrefix(addr, "/run/systemd/userdb/") && path.Clean(addr) == addr
}
