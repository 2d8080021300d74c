//go:build system

package system

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"tracekit/internal/config"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer/ledger"
)

// patience is how long one step may take in an emulated guest on a busy host.
const patience = 2 * time.Minute

// A user is an account that the test makes in the guest.
type user struct {
	name     string
	uid      int
	password string
}

var (
	agent  = user{"agent", 3001, "!"}
	person = user{"person", 3002, "$6$not-a-real-hash"}
)

func (u user) home() string { return "/home/" + u.name }

func (u user) create(t *testing.T) {
	appendFile(t, "/etc/passwd", fmt.Sprintf("%s:x:%d:%[2]d::%s:/bin/sh\n", u.name, u.uid, u.home()))
	appendFile(t, "/etc/group", fmt.Sprintf("%s:x:%d:\n", u.name, u.uid))
	appendFile(t, "/etc/shadow", fmt.Sprintf("%s:%s:20000::::::\n", u.name, u.password))
	sh(t, fmt.Sprintf("mkdir -p %s/.demo && chown -R %d:%[2]d %[1]s && chmod 700 %[1]s", u.home(), u.uid))
}

func (u user) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = u.home(), []string{"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + u.home()}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(u.uid), Gid: uint32(u.uid)}}
	return cmd
}

func (u user) run(t *testing.T, argv ...string) {
	t.Helper()
	if out, err := u.command(argv...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %q: %v\n%s", u.name, argv, err, out)
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func appendFile(t *testing.T, path, text string) {
	t.Helper()
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	must(t, err)
	_, err = f.WriteString(text)
	must(t, err, f.Close())
}

func try(script string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-ec", script)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// sh runs a script as root, which must succeed and print each of wants.
func sh(t *testing.T, script string, wants ...string) string {
	t.Helper()
	t.Logf("%s $ %.70s", time.Now().Format(time.TimeOnly), script)
	out, err := try(script)
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	for _, want := range wants {
		if !strings.Contains(out, want) {
			t.Fatalf("%s does not print %q:\n%s", script, want, out)
		}
	}
	return out
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(500 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func awaitOutput(t *testing.T, script, want string) {
	t.Helper()
	eventually(t, fmt.Sprintf("%s printed %q", script, want), func() bool {
		out, _ := try(script)
		return strings.Contains(out, want)
	})
}

// A view is what the test has read of the system ledger.
type view struct {
	next int64
	// made holds the folders that were made, and verdicts each action's last.
	made     map[string]bool
	verdicts map[string]*reconcile.Verdict
	blind    []record.Blind
}

func newView() *view {
	return &view{made: map[string]bool{}, verdicts: map[string]*reconcile.Verdict{}}
}

func (v *view) refresh(t *testing.T) *view {
	t.Helper()
	must(t, ledger.Read(config.SystemLedger, v.next, func(stored ledger.Record) error {
		v.next = stored.Index + 1
		if bytes.Contains(stored.Data, []byte(`"effect":{`)) && !bytes.Contains(stored.Data, []byte(`"mkdir"`)) {
			return nil
		}
		r, err := record.Decode(stored)
		switch {
		case err != nil:
		case r.Effect != nil && r.Effect.Kind == sensor.Mkdir:
			v.made[r.Effect.Path] = true
		case r.Verdict != nil:
			v.verdicts[r.Verdict.ID] = r.Verdict
		case r.Blind != nil:
			v.blind = append(v.blind, *r.Blind)
		}
		return err
	}))
	return v
}

// mark has the agent's account make a folder, and waits until the ledger says so.
func (v *view) mark(t *testing.T, name string) {
	t.Helper()
	agent.run(t, "mkdir", name)
	eventually(t, "the ledger held "+name, func() bool { return v.refresh(t).made[filepath.Join(agent.home(), name)] })
}

func (v *view) blindFor(cause string) *record.Blind {
	for i, b := range v.blind {
		if strings.Contains(b.Cause, cause) {
			return &v.blind[i]
		}
	}
	return nil
}

// startLoad has the agent's account make numbered folders until stop is
// called, which returns their number.
func startLoad(t *testing.T) (stop func() int) {
	self, err := os.Executable()
	must(t, err)
	var count bytes.Buffer
	cmd := agent.command(self, "load")
	cmd.Stdout = &count
	in, err := cmd.StdinPipe()
	must(t, err, cmd.Start())
	return func() (n int) {
		must(t, in.Close(), cmd.Wait(), json.Unmarshal(count.Bytes(), &n))
		return n
	}
}

func load() {
	done := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		close(done)
	}()
	for n := 0; ; n++ {
		select {
		case <-done:
			fmt.Println(n)
			return
		case <-time.After(20 * time.Millisecond):
			if os.Mkdir("load"+strconv.Itoa(n), 0o700) != nil {
				os.Exit(1)
			}
		}
	}
}

// flood makes more effects than can wait for the signer, by renaming one folder.
func flood() {
	names := [2]string{"/dev/shm/" + strings.Repeat("a", 240), "/dev/shm/" + strings.Repeat("b", 240)}
	err := os.Mkdir(names[0]+"0", 0o700)
	for n := 0; n < 10000 && err == nil; n++ {
		err = syscall.Rename(names[n%2]+strconv.Itoa(n), names[1-n%2]+strconv.Itoa(n+1))
	}
	if err != nil {
		os.Exit(1)
	}
}
