package launch

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"tracekit/internal/kerneltest"
)

func TestLookup(t *testing.T) {
	for _, name := range []string{"root", "0"} {
		if u, err := Lookup(name); err != nil || u.Name != "root" || u.UID != 0 || u.Home == "" {
			t.Errorf("Lookup(%q) = %+v, %v", name, u, err)
		}
	}
	if u, err := Lookup("3999999"); err != nil || u.UID != 3999999 || u.GID != 3999999 || u.Home != "" {
		t.Errorf("bare uid: %+v, %v", u, err)
	}
	for _, name := range []string{"no such user", "-1", "--help"} {
		if u, err := Lookup(name); err == nil {
			t.Errorf("Lookup(%q) = %+v", name, u)
		}
	}
}

func TestRunsAsTheCallerOfSudo(t *testing.T) {
	kerneltest.Require(t)
	t.Setenv("SUDO_UID", "3999999")
	t.Setenv("KEPT", "yes")
	u, err := Lookup("")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	cmd := u.Command("sh", "-c", `echo $(id -u) $(id -G) $USER $KEPT $SUDO_UID; exit 7`)
	cmd.Stdout, cmd.Dir = &out, "/"
	status, err := Run(cmd, (*exec.Cmd).Start)
	if want := "3999999 3999999 3999999 yes\n"; err != nil || status != 7 || out.String() != want {
		t.Errorf("got %q, status %d, %v; want %q, status 7", out.String(), status, err, want)
	}
}

func TestPassesSignalsOn(t *testing.T) {
	cmd := exec.Command("sh", "-c", "echo ready; exec sleep 60")
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		if bufio.NewScanner(out).Scan() {
			_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
		}
	}()
	if status, err := Run(cmd, (*exec.Cmd).Start); err != nil || status != 128+int(syscall.SIGTERM) {
		t.Errorf("status %d, %v", status, err)
	}
}
