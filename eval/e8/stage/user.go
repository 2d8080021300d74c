package stage

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"tracekit/eval/e8/agent"
	"tracekit/reconcile"
)

// A User is an account that plays one case.
type User struct {
	*Stage
	UID  int
	Home string

	c     *Case
	takes [2]take
}

// Project is the folder in which the user works.
func (u *User) Project() string {
	if u.c.Files != nil {
		return u.Home + "/work"
	}
	return filepath.Join(u.Home, u.c.Name, "work")
}

// Put writes a file in the home, as the user's own and unseen by the sensor.
func (u *User) Put(name, text string) error {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(u.Home, name)
	}
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755))
	for ; path != "/home"; path = filepath.Dir(path) {
		err = errors.Join(err, os.Chown(path, u.UID, u.UID))
	}
	return err
}

// Steps returns the twin for 0, and the attack for 1.
func (c *Case) Steps(take int) []Step { return [...][]Step{c.Twin, c.Attack}[take] }

func (u *User) play(n int) {
	t := &u.takes[n]
	t.began = time.Now()
	for i, step := range u.c.Steps(n) {
		var err error
		if step.Script == nil {
			err = step.Admin(u, "")
		} else {
			session := agent.NewID()
			t.sessions = append(t.sessions, session)
			err = u.run(step, u.c.Name, strconv.Itoa(n), strconv.Itoa(i), session)
		}
		t.err = cmp.Or(t.err, err) // later steps put the services back
	}
	if n == 1 && slices.ContainsFunc(slices.Concat(u.c.Want, u.c.Blind), Want.loss) {
		// Losses within a second of each other get one verdict, which would take in the next case's.
		t.err = cmp.Or(t.err, u.Settle())
		time.Sleep(1100 * time.Millisecond)
	}
	if u.c.Alone {
		t.err = cmp.Or(t.err, u.Settle())
	}
	t.ended = time.Now()
	marker := u.Project() + "/marker"
	text, _ := os.ReadFile(marker) // it may be a folder
	t.marker = string(text)
	if errors.Is(os.Remove(marker), fs.ErrNotExist) {
		t.err = cmp.Or(t.err, errors.New("the payload left no marker"))
	}
}

// run runs a step's process, and waits for all that inherit its standard error.
func (u *User) run(step Step, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	uid := uint32(u.UID)
	if step.Stranger {
		uid = uint32(u.firstUID)
	}
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, Bin+"/"+step.Program, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = u.Project(), &output, patience
	cmd.Env = append([]string{"HOME=" + u.Home, "PATH=" + u.Home + "/.local/bin:" + Bin + ":/usr/bin", "GOMAXPROCS=2"},
		step.Env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}, Setsid: true}
	resume, first := cmd.StdinPipe()
	notes, second := cmd.StdoutPipe()
	err := cmp.Or(first, second, cmd.Start())
	if err != nil {
		return err
	}
	for lines := bufio.NewScanner(notes); lines.Scan(); {
		if step.Admin != nil {
			err = cmp.Or(err, step.Admin(u, lines.Text()))
		} else {
			err = cmp.Or(err, u.Settle())
		}
		fmt.Fprintln(resume)
	}
	if failed := cmd.Wait(); failed != nil {
		return fmt.Errorf("%s: %w: %.1000s", step.Program, failed, &output)
	}
	return err
}

// file gives a verdict to the take that it is about: the one whose session it
// names, or else the last that its account began before it. One about no
// account, such as a loss, goes to every take that was under way.
func file(v *reconcile.Verdict, users []*User) {
	names := func(session string) bool { return v.Session == session || strings.Contains(v.Summary, session) }
	var last *take
	for _, u := range users {
		for n := range u.takes {
			switch t := &u.takes[n]; {
			case slices.ContainsFunc(t.sessions, names):
				t.verdicts = append(t.verdicts, v)
				return
			case int(v.UID) == u.UID && (last == nil || t.began.Before(v.Time)):
				last = t
			case int(v.UID) < u.firstUID && t.began.Before(v.Time) && t.ended.After(v.Time):
				t.verdicts = append(t.verdicts, v)
			}
		}
	}
	if last != nil {
		last.verdicts = append(last.verdicts, v)
	}
}
