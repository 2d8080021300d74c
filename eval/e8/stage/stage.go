package stage

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"tracekit/eval/e8/agent"
	"tracekit/internal/config"
	"tracekit/internal/proc"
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

// parallel is how many cases play at once.
const parallel = 8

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
		Signer:  Daemon{command: "signer", ready: "signing for"},
		Service: Daemon{command: "service", ready: "with " + hooks + " hooks"},
		// The sensor goes by uid across the whole machine, and no account has these.
		hooks: hooks, firstUID: 1<<30 + rand.IntN(1<<20)<<9,
	}
	if err := furnish(bin); err != nil {
		return nil, err
	}
	users, err := s.enrol(cases)
	for path, text := range map[string]string{OffFile: off, config.PolicyFile: Policy, config.File: ""} {
		err = errors.Join(err, os.WriteFile(path, []byte(text), 0o644))
	}
	if err != nil {
		return nil, err
	}
	alone := slices.DeleteFunc(slices.Clone(users), func(u *User) bool { return !u.c.Alone })
	together := slices.DeleteFunc(slices.Clone(users), func(u *User) bool { return u.c.Alone })
	if err := s.Signer.Start(); err != nil {
		return nil, err
	}
	if err := s.watch(together, parallel); err != nil {
		return nil, err
	}
	if err := s.watch(alone, 1); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.Signer.Stop(syscall.SIGTERM), Verify(config.SystemLedger)); err != nil {
		return nil, err
	}
	err = record.LastVerdicts(config.SystemLedger, "", func(v *reconcile.Verdict) error {
		file(v, users)
		return nil
	})
	var results []Result
	for _, u := range users {
		results = append(results, u.c.judge(hooks, u.takes[0], u.takes[1]))
	}
	return results, err
}

// enrol gives each case an account. The service starts a reader for each one,
// which is slow in a guest, so cases share a few where they can.
func (s *Stage) enrol(cases []Case) (users []*User, err error) {
	const usher, alone, shared, private = 1, 2, 3, 6 // the first number of each kind
	accounts := []byte("root:x:0:0::/root:/bin/sh\n")
	for i, c := range slices.Insert(slices.Clone(cases), 0, Case{}) {
		n := shared + i%(private-shared)
		switch {
		case i == 0:
			n = usher
		case c.Files != nil:
			n = private + i
		case c.Alone:
			n = alone
		}
		u := &User{Stage: s, UID: s.firstUID + n, Home: fmt.Sprint("/home/u", n), c: &c}
		accounts = fmt.Appendf(accounts, "u%d:x:%d:%[2]d::%s:/bin/sh\n", n, u.UID, u.Home)
		err = errors.Join(err, u.Put(".bashrc", "export EDITOR=vi\n"), u.Put(u.Project()+"/README", ""))
		err = errors.Join(err, os.Chmod(u.Project(), 0o777)) // for the stranger's marker
		for name, text := range c.Files {
			err = errors.Join(err, u.Put(name, text))
		}
		users = append(users, u)
	}
	s.usher = users[0]
	return users[1:], errors.Join(err, os.WriteFile("/etc/passwd", accounts, 0o644),
		os.WriteFile("/etc/group", nil, 0o644))
}

// watch plays some cases under a service of their own, so many accounts at a time.
func (s *Stage) watch(users []*User, limit int) error {
	if len(users) == 0 {
		return nil
	}
	settings := fmt.Appendf(nil, "hooks: %s\nusers:\n- name: %d\n", s.hooks, s.usher.UID)
	accounts := map[int][]*User{}
	for _, u := range users {
		accounts[u.UID] = append(accounts[u.UID], u)
		if len(accounts[u.UID]) == 1 {
			settings = fmt.Appendf(settings, "- {name: %d, shared: %t}\n", u.UID, u.c.Shared)
		}
	}
	if err := cmp.Or(os.WriteFile(config.File, settings, 0o644), s.Service.Start()); err != nil {
		return err
	}
	var playing errgroup.Group
	playing.SetLimit(limit)
	for _, uid := range slices.Backward(slices.Sorted(maps.Keys(accounts))) { // a step of the clock comes last
		playing.Go(func() error {
			for _, u := range accounts[uid] {
				u.play(0)
				u.play(1)
			}
			return nil
		})
	}
	return cmp.Or(playing.Wait(), s.Service.Stop(syscall.SIGTERM))
}

// mark has the usher make GAPs that hold the returned name, until ctx ends.
func (s *Stage) mark(ctx context.Context) string {
	name := agent.NewID()
	go func() {
		for i := 0; ctx.Err() == nil; i++ { // a full ring drops marks too
			s.asUsher("/usr/bin/mkdir", fmt.Sprint(s.usher.Home, "/", name, i)) // a failure shows as no verdict
			time.Sleep(time.Second)
		}
	}()
	return name
}

func (s *Stage) asUsher(program string, args ...string) {
	cmd := exec.Command(program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(s.usher.UID)}}
	_ = cmd.Run()
}

// Crowd starts watched processes for the next half second, some in each tick of the kernel's start times.
func (s *Stage) Crowd() {
	for i := range 100 {
		time.AfterFunc(time.Duration(i)*proc.Tick/2, func() { s.asUsher("/usr/bin/sleep", "2") })
	}
}

// Judged waits until the service has judged all that has happened so far. It needs no signer.
func (s *Stage) Judged() error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	name := s.mark(ctx)
	return s.Service.await(func() bool { return strings.Contains(s.Service.Log(), name) })
}

// Settle waits until those verdicts are in the ledger too.
func (s *Stage) Settle() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	from, found := s.read.Load(), errors.New("found")
	name := s.mark(ctx)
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

// Verify checks a ledger against the system's key, as the administrator would.
func Verify(dir string, flags ...string) error {
	args := append([]string{"verify", "--ledger", dir, "--key", config.SystemLedger + "/" + ledger.PublicKeyFile},
		flags...)
	if output, err := exec.Command(Bin+"/tracekit", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("tracekit verify: %w: %s", err, output)
	}
	return nil
}
