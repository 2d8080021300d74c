package tetragon

import (
	"fmt"
	"strings"

	"tracekit/sensor/internal/stream"
)

const policyHead = `# Makes Tetragon 1.7 or later report the file and network effects of uid %[2]d.
# Save it in /etc/tetragon/tetragon.tp.d/, or load it with: tetra tracingpolicy add FILE
# The Helm chart drops all events of the host: take the namespace "" out of tetragon.exportDenyList.
# Keep the name: it tells tracekit that the log holds every such effect.
apiVersion: cilium.io/v1alpha1
kind: TracingPolicy
metadata:
  name: %[1]s-%[2]d
spec:
  kprobes:
`

const probeText = `  - call: %s
    syscall: false
    args:
    - {%s}
    data:
    - {index: 0, type: uint32, source: current_task, resolve: cred.uid.val, label: uid}
    selectors:
    - matchData:
      - {index: 0, operator: Equal, values: ["%d"]}
`

const (
	inDirectory  = "index: 0, type: path"
	nameOfDentry = "index: 1, type: string, resolve: d_name.name"
	ipAddresses  = `args: [0], operator: Family, values: [AF_INET, AF_INET6]`
)

// probes are hooks that see the kernel's own copy of each path and address.
var probes = []struct {
	call  string
	args  []string
	match string
}{
	// The mask is O_WRONLY, O_RDWR, O_CREAT and O_TRUNC.
	{"security_file_open", []string{"index: 0, type: file", "index: 0, type: uint32, resolve: f_flags"},
		`args: [1], operator: Mask, values: ["579"]`},
	{"security_path_truncate", []string{inDirectory}, ""},
	{"security_path_chmod", []string{inDirectory}, ""},
	{"security_path_mkdir", []string{inDirectory, nameOfDentry}, ""},
	{"security_path_rmdir", []string{inDirectory, nameOfDentry}, ""},
	{"security_path_unlink", []string{inDirectory, nameOfDentry}, ""},
	{"security_path_symlink", []string{inDirectory, nameOfDentry, "index: 2, type: string"}, ""},
	{"security_path_rename", []string{
		inDirectory, nameOfDentry, "index: 2, type: path", "index: 3, type: string, resolve: d_name.name",
	}, ""},
	{"security_path_link", []string{
		"index: 0, type: dentry", "index: 1, type: path", "index: 2, type: string, resolve: d_name.name",
		"index: 1, type: dentry, resolve: dentry",
	}, ""},
	{"security_socket_connect", []string{"index: 1, type: sockaddr", "index: 1, type: sockaddr_un"}, ""},
	{"security_socket_sendmsg", []string{"index: 1, type: sockaddr, resolve: msg_name"}, ipAddresses},
	{"security_socket_listen", []string{"index: 0, type: socket"}, ""},
}

// Policy returns the TracingPolicy that covers the files and sockets of uid.
func Policy(uid uint32) string {
	var b strings.Builder
	fmt.Fprintf(&b, policyHead, stream.Mark, uid)
	for _, p := range probes {
		fmt.Fprintf(&b, probeText, p.call, strings.Join(p.args, "}\n    - {"), uid)
		if p.match != "" {
			fmt.Fprintf(&b, "      matchArgs:\n      - {%s}\n", p.match)
		}
	}
	return b.String()
}
