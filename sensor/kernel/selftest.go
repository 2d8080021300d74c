package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"tracekit/sensor"
)

// SelfTest records a command whose effects are known, and stops the sensor. It
// reports whether the pids in effects are also those of the caller's namespace.
func (s *Sensor) SelfTest() (samePIDs bool, err error) {
	dir, err := os.MkdirTemp("", "tracekit-doctor-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(dir)
	cmd := exec.Command("/bin/sh", "-ec", "mkdir d; : >d/a; chmod 600 d/a; mv d/a d/b; ln d/b d/c; rm -r d")
	cmd.Dir = dir
	if err := s.Start(cmd); err != nil {
		return false, err
	}
	if err := cmd.Wait(); err != nil {
		return false, err
	}
	s.Stop()
	missing, root := sensor.ProcessKinds|sensor.FileKinds, uint32(0)
	buf := make([]sensor.Effect, 64)
	for n := 0; err == nil; n, err = s.Read(buf) {
		for _, e := range buf[:n] {
			missing, root = missing&^sensor.KindsOf(e.Kind), cmp.Or(root, e.Process.PID)
		}
	}
	if !errors.Is(err, io.EOF) {
		return false, err
	}
	if missing != 0 {
		return false, fmt.Errorf("the sensor missed its %s", missing)
	}
	return int(root) == cmd.Process.Pid, nil
}
