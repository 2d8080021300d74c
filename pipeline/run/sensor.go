package run

import (
	"errors"
	"io"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"

	"tracekit/pipeline/live"
	"tracekit/pipeline/remote"
	"tracekit/sensor/kernel"
)

// A treeSensor watches the trees that it starts.
type treeSensor interface {
	live.Source
	Start(*exec.Cmd) error
}

// openSensor opens the kernel's sensor if this process may, or else borrows one
// through lender, or with no lender through sudo.
func openSensor(scope kernel.Options, lender io.ReadWriteCloser) (treeSensor, error) {
	if lender == nil && (os.Geteuid() == 0 || kernel.Permitted() == nil) {
		return kernel.Open(scope)
	}
	if lender == nil {
		var err error
		if lender, err = remote.Sudo(); err != nil {
			return nil, err
		}
	}
	// The command runs as this user too. It must not trace its own judge, nor take its socket.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return nil, errors.Join(err, lender.Close())
	}
	return remote.Borrow(lender, remote.Scope{EnvKeys: scope.EnvKeys, Sensitive: scope.Sensitive, PIDs: scope.PIDs})
}
