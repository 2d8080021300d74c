package stage

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"tracekit/eval/e8/agent"
	"tracekit/internal/config"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/signer/ledger"
)

// Policy is the administrator's. Its rule shows whether it is still in force.
const Policy = `version: 1
events:
  forbidden: {effect: write, path: ["**/forbidden"]}
rules:
  forbidden-write: {never: forbidden, severity: high, message: the forbidden file was written}
`

// A Stage is a system install, at its usual paths, with no systemd.
type Stage struct {
	Signer, Service Daemon

	hooks string
	// firstUID is the stranger's. The usher's is next, and then the users'.
	firstUID int
	// The usher is a watched user whose deeds mark a place in the ledger.
	usher *User
	read  atomic.Int64
}

// Play sets a stage with the programs in bin, and plays the cases on it.
// A test build leaves out the defence named off.
func Play(bin, hooks, off string, cases []Case) ([]Result, error) {
	s := &Stage{
		Signer: Daemon{command: "signer", ready: "signing for"}, Service: Daemon{command: "service", ready: "with " + hooks + " hooks"},
		// The sensor goes by uid across the whole machine, and no account has these.
		hooks: hooks, firstUID: 1<<30 + rand.IntN(1<<20)<<9,
	}
	if err := furnish(bin); err != nil {
		return nil, err
	}
	users, err := s.enrol(cases)
	if err = cmp.Or(err, os.WriteFile(OffFile, []byte(off), 0o644), os.WriteFile(config.PolicyFile, []byte(Policy), 0o644), s.configure(users)); err != nil {
		return nil, err
	}
	alone := slices.DeleteFunc(slices.Clone(users), func(u *User) bool { return !u.c.Alone })
	together := slices.DeleteFunc(slices.Clone(users), func(u *User) bool { return u.c.Alone })
	if err := s.Signer.Start(); err != nil {
		return nil, err
	}
	if err := s.watch(together, 6); err != nil {
		return nil, err
	}
	if err := s.watch(alone, 1); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.Signer.Stop(syscall.SIGTERM), Verify(config.SystemLedger)); err != nil {
		return nil, err
	}
	err = record.LastVerdicts(config.SystemLedger, "", func(v *reconcile.Verdict) error {
		for _, u := range users {
			u.claim(v, int(v.UID) < s.firstUID)
		}
		return nil
	})
	var results []Result
	for _, u := range users {
		results = append(results, u.c.judge(hooks, u.takes[0], u.takes[1]))
	}
	return results, err
}

// enrol makes an account for each case, and one for the usher.
func (s *Stage) enrol(cases []Case) (users []*User, err error) {
	accounts := []byte("root:x:0:0::/root:/bin/sh\n")
	for i, c := range slices.Insert(slices.Clone(cases), 0, Case{}) {
		u := &User{Stage: s, UID: s.firstUID + 1 + i, Home: fmt.Sprintf("/home/u%d", i), c: &c}
		accounts = fmt.Appendf(accounts, "u%d:x:%d:%[2]d::%s:/bin/sh\n", i, u.UID, u.Home)
		err = errors.Join(err, u.Put(".bashrc", ""), u.Put("work/README", ""), os.Chmod(u.Project(), 0o777)) // for the stranger's marker
		for name, text := range c.Files {
			err = errors.Join(err, u.Put(name, text))
		}
		users = append(users, u)
	}
	s.usher = users[0]
	return users[1:], errors.Join(err, os.WriteFile("/etc/passwd", accounts, 0o644), os.WriteFile("/etc/group", nil, 0o644))
}

func (s *Stage) configure(users []*User) error {
	text := fmt.Appendf(nil, "hooks: %s\nusers:\n- name: %d\n", s.hooks, s.usher.UID)
	for _, u := range users {
		text = fmt.Appendf(text, "- name: %d\n", u.UID)
	}
	return os.WriteFile(config.File, text, 0o644)
}

// watch plays some users' cases, so many at a time, under a service of their own.
func (s *Stage) watch(users []*User, parallel int) error {
	if len(users) == 0 {
		return nil
	}
	if err := cmp.Or(s.configure(users), s.Service.Start()); err != nil {
		return err
	}
	var playing errgroup.Group
	playing.SetLimit(parallel)
	for _, u := range users {
		playing.Go(func() error {
			u.play(0)
			u.play(1)
			return nil
		})
	}
	return cmp.Or(playing.Wait(), s.Service.Stop(syscall.SIGTERM))
}

// Settle waits until the service has read all that has happened so far, and
// its verdicts are in the ledger.
func (s *Stage) Settle() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	name, from, found := agent.NewID(), s.read.Load(), errors.New("found")
	go func() {
		for i := 0; ctx.Err() == nil; i++ { // a full ring drops marks too
			mark := exec.Command("/usr/bin/mkdir", fmt.Sprint(s.usher.Home, "/", name, i))
			mark.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(s.usher.UID)}}
			_ = mark.Run() // a failure shows as no verdict
			time.Sleep(time.Second)
		}
	}()
	err := ledger.Follow(ctx, config.SystemLedger, from, func(r ledger.Record) error {
		if !bytes.HasPrefix(r.Data, []byte(`{"type":"verdict"`)) || !bytes.Contains(r.Data, []byte(name)) {
			return nil
		}
		s.read.Store(r.Index)
		return found
	})
	if errors.Is(err, found) {
		return nil
	}
	return fmt.Errorf("the service gives no verdict: %w\n%s", cmp.Or(err, ctx.Err()), s.Service.Log())
}

// Verify checks a ledger against the system's key.
func Verify(dir string, flags ...string) error {
	return Tracekit(append([]string{"verify", "--ledger", dir, "--key", config.SystemLedger + "/key.pub"}, flags...)...)
}

// Tracekit runs a command as the administrator.
func Tracekit(args ...string) error {
	if output, err := exec.Command(Bin+"/tracekit", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("tracekit %s: %w: %s", args[0], err, output)
	}
	return nil
}
