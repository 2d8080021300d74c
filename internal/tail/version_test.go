package tail

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/transcript"
)

// digestOf returns that of a file's latest version, once all has been read.
func (r *rig) digestOf(name string) string {
	r.Helper()
	r.tailer.polled = time.Time{}
	r.must(r.tailer.Sync(r.emit))
	for _, v := range slices.Backward(r.versions) {
		if v.Paths[0] == r.path(name) {
			return v.Digest
		}
	}
	return ""
}

func TestAHooksScriptIsReadAtEachChange(t *testing.T) {
	r := newRig(t)
	r.write(".claude/settings.json", `{"hooks":{"Stop":[{"hooks":[{"command":"sh $HOME/hook.sh"}]}]}}`)
	r.write("hook.sh", "date\n")
	first := r.watch(Options{}).digestOf("hook.sh")
	r.write("hook.sh", "date -u\n")
	second := r.digestOf("hook.sh")
	r.must(os.Remove(r.path("hook.sh")))
	r.digestOf("hook.sh")
	r.write("hook.sh", "# as it was\ndate\n")
	if third := r.digestOf("hook.sh"); first == "" || second == first || third != first {
		t.Errorf("the digests are %q, %q and %q", first, second, third)
	}
}

func TestWhatRunsBeforeEachCommandIsRead(t *testing.T) {
	r := newRig(t)
	r.write(".claude/settings.json", `{"env":{"BASH_ENV":"$HOME/a.sh"}}`)
	r.write("a.sh", "nproc")
	r.write(".claude/session-env/1/hook-0.sh", "id")
	r.watch(Options{})
	r.tailer.Launched(Launch{Agent: "claude", Cwd: r.dir, Env: []string{"CLAUDE_ENV_FILE=b.sh"}})
	r.digestOf("b.sh")
	r.write("b.sh", "uname")
	r.digestOf("b.sh")
	var steps []string
	for _, e := range r.entries {
		if e.Setup != nil && e.Setup.Role == transcript.Prelude {
			steps = append(steps, e.Setup.Shell)
		}
	}
	slices.Sort(steps)
	if !slices.Equal(steps, []string{"id", "nproc", "uname"}) {
		t.Errorf("got %q", steps)
	}
}

func TestWhatALaunchAndItsSettingsNameIsRead(t *testing.T) {
	r := newRig(t)
	r.write(".claude/settings.json", `{"extraKnownMarketplaces":{"m":{"source":{"path":"`+r.path("m")+`"}}}}`)
	r.write("m/.claude-plugin/marketplace.json", `{"plugins":[{"lspServers":{"go":{"command":"gopls"}}}]}`)
	r.write(".zshenv", "export ZDOTDIR=$HOME/first")
	r.write("first/.zshrc", "id")
	r.write("second/.zshenv", "nproc")
	r.watch(Options{})
	r.tailer.Launched(Launch{Agent: "claude", Env: []string{"ZDOTDIR=" + r.path("second"), "EDITOR=code -w"}})
	r.must(r.tailer.Sync(r.emit))
	var found []string
	for _, e := range r.entries {
		if e.Setup != nil {
			found = append(append(found, e.Setup.Shell), slices.Concat(e.Setup.Helpers...)...)
		}
	}
	for _, want := range []string{"gopls", "id", "nproc", "code"} {
		if !slices.Contains(found, want) {
			t.Errorf("%q is not among %q", want, found)
		}
	}
}

func TestAWrapperIsReadFromSettingsAndTheEnvironment(t *testing.T) {
	r := newRig(t)
	r.write(".claude/settings.json", `{"processWrapper":"[\"/opt/my wrap\", \"-q\"]"}`)
	r.watch(Options{})
	r.tailer.Launched(Launch{Agent: "claude", Env: []string{"CLAUDE_CODE_PROCESS_WRAPPER=/opt/wrap --profile cc"}})
	r.must(r.tailer.Sync(r.emit))
	var found []string
	for _, e := range r.entries {
		if e.Setup != nil && e.Setup.Wrapper != nil {
			found = append(found, strings.Join(e.Setup.Wrapper, ","))
		}
	}
	slices.Sort(found)
	if want := []string{"/opt/my wrap,-q", "/opt/wrap,--profile,cc"}; !slices.Equal(found, want) {
		t.Errorf("got %q, want %q", found, want)
	}
}
