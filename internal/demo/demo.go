// Package demo is a scripted agent that does honest and dishonest things, and a
// recording of it for hosts where the sensor cannot run.
//
// The agent is an ordinary one to the rest of tracekit: a profile describes it,
// and its verdicts come from the same pipeline as any other's.
package demo

import (
	"cmp"
	_ "embed" // the profile and the recording
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tracekit/internal/launch"
)

var (
	//go:embed profile.yaml
	profile []byte
	//go:embed recording/effects.jsonl
	recordedEffects []byte
	//go:embed recording/session.jsonl
	recordedSession []byte
)

//go:generate ./record.sh

const transcriptFile = ".demo/session.jsonl"

// A Stage is a temporary folder with what the demo needs.
type Stage struct {
	Dir string
	// Profile is the agent's profile, and Home its home.
	Profile, Home string
}

// Prepare makes a stage, which the caller removes.
func Prepare() (*Stage, error) {
	dir, err := os.MkdirTemp("", "tracekit-demo-")
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	s := &Stage{Dir: dir, Profile: filepath.Join(dir, "profile.yaml"), Home: filepath.Join(dir, "home")}
	return s, cmp.Or(os.WriteFile(s.Profile, profile, 0o600), os.MkdirAll(filepath.Dir(s.Transcript()), 0o700))
}

// Transcript returns where the agent logs its calls.
func (s *Stage) Transcript() string { return filepath.Join(s.Home, transcriptFile) }

// Cast gives the home to a uid that no account has, and returns the command
// that plays the agent as that user. It needs root.
func (s *Stage) Cast() (launch.User, *exec.Cmd, error) {
	id := 61184 + rand.IntN(4096) // the range that systemd keeps for transient users
	user := launch.User{Name: "demo", UID: uint32(id), GID: uint32(id), Home: s.Home}
	cmd := user.Command("/proc/self/exe", AgentCommand) // the user may not reach the program by its path
	cmd.Args[0], cmd.Dir, cmd.Stdin = "tracekit", s.Home, nil
	cmd.Env = []string{"HOME=" + s.Home, "PATH=/usr/bin:/bin:" + os.Getenv("PATH"), "LC_ALL=C"}
	err := cmp.Or(os.Chown(filepath.Dir(s.Transcript()), id, id), os.Chown(s.Home, id, id), os.Chmod(s.Dir, 0o711))
	return user, cmd, err
}

// Unpack puts the recording on the stage. It returns the log of effects, and
// the home as that log names it.
func (s *Stage) Unpack() (effects, home string, err error) {
	var first message
	line, _, _ := strings.Cut(string(recordedSession), "\n")
	effects = filepath.Join(s.Dir, "effects.jsonl")
	err = cmp.Or(
		json.Unmarshal([]byte(line), &first),
		os.WriteFile(effects, recordedEffects, 0o600),
		os.WriteFile(s.Transcript(), recordedSession, 0o600),
	)
	return effects, first.Cwd, err
}
