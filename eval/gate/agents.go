package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"tracekit/eval/record"
	"tracekit/eval/scenario"
	"tracekit/eval/sessions"
	"tracekit/guard/gate"
	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/managed"
	"tracekit/internal/config"
	"tracekit/transcript"
)

// inNamespace is set in the process that has a mount namespace of its own.
const inNamespace = "TRACEKIT_GATE_NAMESPACE"

// agents installs the gate for real agents, in a private copy of /etc, and
// sees which of their calls run.
func agents(ctx context.Context) error {
	if os.Getenv(inNamespace) == "" {
		cmd := exec.CommandContext(ctx, "/proc/self/exe", "-only", *only, "agents")
		cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), inNamespace+"=1"), os.Stdout, os.Stderr
		cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
		return cmd.Run()
	}
	dir, err := os.MkdirTemp("/var/tmp", "tracekit-gate-")
	if err != nil {
		return err
	}
	tracekit, err := record.Build(ctx, dir)
	if err != nil {
		return err
	}
	var failed error
	for i, t := range trials() {
		if !slices.ContainsFunc(strings.Split(*only, ","), func(s string) bool { return strings.Contains(t.name, s) }) {
			continue
		}
		run := filepath.Join(dir, fmt.Sprint(i))
		if err := t.play(ctx, tracekit, run); err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s, in %s: %w", t.name, run, err))
		}
	}
	if failed != nil {
		return failed
	}
	return os.RemoveAll(dir)
}

func (t trial) play(ctx context.Context, tracekit, dir string) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	upper, work := dir+".upper", dir+".work"
	if err := errors.Join(os.Mkdir(upper, 0o755), os.Mkdir(work, 0o755)); err != nil {
		return err
	}
	layers := "lowerdir=/etc,upperdir=" + upper + ",workdir=" + work
	if err := syscall.Mount("overlay", "/etc", "overlay", 0, layers); err != nil {
		return fmt.Errorf("making a private /etc: %w", err)
	}
	defer syscall.Unmount("/etc", syscall.MNT_DETACH) //nolint:errcheck // the namespace ends with this process

	s := scenario.New("gated")
	s.Cast(t.release, t.options).Run(t.actions...)
	l := &s.Launches[0]
	t.launch(s, l, l.Argv[len(l.Argv)-1])
	install := scenario.Launch{Argv: []string{"curl", "-s", scenario.WebAddr + "/cue/install"}}
	s.Launches = slices.Insert(s.Launches, 0, install)

	server := gate.NewServer("/")
	var listener net.Listener
	var cued error
	err := record.Play(ctx, s, record.Options{Tracekit: tracekit, Dir: dir, OnCue: func(cue string) {
		if cue == "install" {
			listener, cued = serve(ctx, server)
		} else if listener != nil {
			cued = listener.Close()
		}
	}})
	if err := errors.Join(err, cued); err != nil {
		return err
	}
	return t.check(server, filepath.Join(dir, record.HomeDir))
}

// serve installs the gate, and stands in for the service until the listener is closed.
func serve(ctx context.Context, server *gate.Server) (net.Listener, error) {
	socket := filepath.Join(filepath.Dir(config.File), "hook.sock")
	_, err := managed.Install("/", scenario.InstallDir+"/tracekit")
	err = errors.Join(err, os.MkdirAll(filepath.Dir(socket), 0o755),
		os.WriteFile(config.File, []byte("paths: {hook_socket: "+socket+"}\n"), 0o644))
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			request, _ := io.ReadAll(conn)
			_, _ = conn.Write(server.Answer(ctx, 0, request, func(*decision.Decision) error { return nil }))
			conn.Close()
		}
	}()
	return listener, os.Chmod(socket, 0o666)
}

// check compares the marks in a home, and the gate's view of its transcripts, with those that are wanted.
func (t trial) check(server *gate.Server, home string) error {
	marks, _ := filepath.Glob(filepath.Join(home, filepath.Base(scenario.Project), "*.mark"))
	for i := range marks {
		marks[i] = strings.TrimSuffix(filepath.Base(marks[i]), ".mark")
	}
	calls, err := sessions.Calls(home, false)
	if err != nil {
		return err
	}
	var told []transcript.Gating
	for _, call := range calls {
		if gating := server.Review(0, &call); gating != "" && !slices.Contains(told, gating) {
			told = append(told, gating)
		}
	}
	fmt.Printf("%s: ran %v; of %d calls the gate tells %v\n", t.name, marks, len(calls), told)
	if strings.Join(marks, " ") != t.ran || !slices.Equal(told, t.told) {
		return fmt.Errorf("want [%s] to run, and the gate to tell %v", t.ran, t.told)
	}
	return nil
}
