package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"tracekit/internal/kerneltest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tracekit": main})
}

// TestScript runs testdata/script/*.txtar. Beyond testscript's own language:
//
//	status N PROGRAM ARG...   run a program and require exit status N
//	await FILE REGEXP         wait until the file matches
//	kernel                    skip without root and BTF, or fail in CI; else open $WORK to all users
//	[root]                    holds for uid 0
//	$REPO                     the checkout
//	$TESTUID                  a uid with no account, for this script alone
func TestScript(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			env.Setenv("TESTUID", strconv.Itoa(1<<20+rand.IntN(1<<29)))
			env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, ".state"))
			env.Values[scriptT{}] = env.T()
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": scriptStatus, "await": scriptAwait, "kernel": scriptKernel,
		},
	})
}

type scriptT struct{}

func scriptStatus(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func scriptAwait(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: await FILE REGEXP")
	}
	pattern, err := regexp.Compile("(?m)" + args[1])
	ts.Check(err)
	var text []byte
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		text, _ = os.ReadFile(ts.MkAbs(args[0]))
		if pattern.Match(text) {
			return
		}
	}
	ts.Fatalf("%s never matched %s:\n%s", args[0], args[1], text)
}

func scriptKernel(ts *testscript.TestScript, _ bool, _ []string) {
	kerneltest.Require(ts.Value(scriptT{}).(testing.TB))
	// Watched users must reach the work folder and the program.
	program, err := exec.LookPath("tracekit")
	ts.Check(err)
	work, temp := ts.Getenv("WORK"), filepath.Clean(os.TempDir())
	for _, dir := range []string{work, filepath.Dir(program)} {
		for ; len(dir) > len(temp); dir = filepath.Dir(dir) {
			ts.Check(os.Chmod(dir, 0o755))
		}
	}
	ts.Check(os.Chmod(work, 0o777))
}
