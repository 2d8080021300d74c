package tail

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/klauspost/compress/zstd"

	"tracekit/transcript"
)

func packed(text string) string {
	encoder, _ := zstd.NewWriter(nil)
	return string(encoder.EncodeAll([]byte(text), nil))
}

func TestNewFoldersAndSubagents(t *testing.T) {
	r := newRig(t).watch(Options{})
	r.sync()
	r.add(session, use("a", "ls"))
	r.await("opened s1.jsonl", "a open")
	if e := r.entries[1]; e.Rel != session || e.Home != r.dir || e.Ino == 0 || e.Line != 1 || e.Call.Agent != "claude" ||
		e.Session != "s1" {
		t.Errorf("entry is %+v", e)
	}
	r.add(".claude/projects/-p/s1/subagents/agent-x.jsonl", use("b", "pwd"))
	r.add(".claude/projects/-p/s1/tool-results/x.jsonl", use("c", "no"))
	r.add(session, result("a"))
	r.sync("opened agent-x.jsonl", "b open", "a succeeded")
	r.finish()
}

func TestAnySplitOfTheBytesGivesTheSameCalls(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var text string
	want := []string{"opened s1.jsonl"}
	for i := range 40 {
		id := fmt.Sprint("c", i)
		text += ran(id, "echo {é} "+strings.Repeat("x", rng.IntN(2)*100_000))
		want = append(want, id+" open", id+" succeeded")
	}
	r := newRig(t).watch(Options{})
	for text != "" {
		n := min(len(text), 1+rng.IntN(1<<rng.IntN(17)))
		r.add(session, text[:n])
		text = text[n:]
		r.must(r.tailer.Sync(r.emit))
	}
	r.must(r.tailer.Finish(r.emit))
	r.expect(want)
}

func TestHalfLineWaitsUntilTheEnd(t *testing.T) {
	r := newRig(t).watch(Options{})
	r.add(session, use("a", "ls")+result("a")[:30])
	r.sync("opened s1.jsonl", "a open")
	r.finish("damaged 2: a broken or incomplete record")
}

func TestBacklogIsReadOnlyWhenItChanges(t *testing.T) {
	r := newRig(t)
	r.add(session, ran("a", "ls")+"junk\n"+use("b", "make"))
	r.add(".claude/projects/-p/idle.jsonl", ran("z", "ls"))
	r.watch(Options{}).sync()
	r.add(session, result("b"))
	r.sync("opened s1.jsonl (backlog)", "a open (backlog)", "a succeeded (backlog)",
		"damaged 3: a broken or incomplete record (backlog)", "b open (backlog)", "b succeeded")
	r.must(os.Remove(r.path(".claude/projects/-p/idle.jsonl")))
	r.finish()
}

func TestOverflowLosesNothing(t *testing.T) {
	r := newRig(t).watch(Options{})
	r.add(session, use("a", "ls"))
	r.sync("opened s1.jsonl", "a open")
	// With the watch gone the write has no event, as when the queue is full.
	r.tailer.notifier.unwatch(r.path(".claude/projects/-p"))
	r.add(session, result("a"))
	r.tailer.notifier.watcher.Errors <- fsnotify.ErrEventOverflow
	r.await("a succeeded")
	r.add(session, use("b", "ls"))
	r.await("b open")
}

func TestWithoutInotify(t *testing.T) {
	r := newRig(t).watch(Options{})
	r.tailer.notifier.unwatch(r.dir)
	r.tailer.notifier.blind = true
	r.sync()
	r.add(session, use("a", "ls"))
	r.await("opened s1.jsonl", "a open")
}

func TestFolderRenamedOrMadeAgain(t *testing.T) {
	r := newRig(t).watch(Options{})
	r.add(session, use("a", "ls"))
	r.sync("opened s1.jsonl", "a open")
	r.must(os.Rename(r.path(".claude/projects/-p"), r.path(".claude/projects/-q")))
	r.sync("opened s1.jsonl")
	r.add(".claude/projects/-q/s1.jsonl", result("a"))
	r.sync("a succeeded")
	r.must(os.RemoveAll(r.path(".claude")))
	r.add(".claude/projects/-q/s2.jsonl", use("b", "pwd"))
	r.finish("removed s1.jsonl", "opened s2.jsonl", "b open")
	r.add(".claude/projects/-q/s2.jsonl", result("b"))
	r.await("b succeeded")
}

func TestLastLinesOfARemovedFile(t *testing.T) {
	r := newRig(t).watch(Options{})
	r.add(session, use("a", "ls"))
	r.sync("opened s1.jsonl", "a open")
	r.add(session, result("a"))
	r.must(os.Remove(r.path(session)))
	r.await("a succeeded", "removed s1.jsonl")
}

func TestAltered(t *testing.T) {
	a, b := ran("a", "echo 1"), ran("b", "echo 2")
	failed := strings.Replace(a, `"content":"ok"`, `"content":"Exit code 1","is_error":true`, 1)
	for name, tc := range map[string]struct{ text, want string }{
		"same size": {ran("a", "echo 9") + b, "call a was reworded"},
		"longer":    {ran("a", "echo 100") + b, "call a was reworded"},
		"cut":       {a, "call b was removed"},
		"emptied":   {"", "call a was removed, and 1 more changed"},
		"reordered": {b + a, "call b was moved"},
		"result":    {failed + b, "call a has another result"},
		"indented":  {strings.ReplaceAll(a, `{"type":"assistant"`, "{\n\"type\":\"assistant\""), "call b was removed"},
		"respaced":  {strings.ReplaceAll(a+b, `":`, `": `), ""},
	} {
		for _, replace := range []bool{false, true} {
			t.Run(fmt.Sprint(name, "/", replace), func(t *testing.T) {
				r := newRig(t).watch(Options{})
				r.add(session, a+b)
				r.must(r.tailer.Sync(r.emit))
				var want []string
				if replace {
					r.write("new", tc.text)
					r.must(os.Rename(r.path("new"), r.path(session)))
					want = append(want, "opened s1.jsonl")
				} else {
					r.write(session, tc.text)
				}
				if tc.want != "" {
					want = append(want, "altered: "+tc.want)
				}
				r.finish(want...)
				r.add(session, use("c", "ls"))
				r.finish("c open")
			})
		}
	}
}

func TestEditHiddenBehindAnAppendIsFoundWithoutAnotherEvent(t *testing.T) {
	t.Parallel()
	r := newRig(t).watch(Options{})
	r.add(session, ran("a", "echo 1")+ran("b", "ls"))
	r.must(r.tailer.Sync(r.emit))
	r.add(session, use("c", "ls"))
	r.sync("c open")
	r.put(session, ran("a", "echo 2"), 0)
	r.add(session, result("c"))
	r.await("c succeeded", "altered: call a was reworded")
}

func TestRewriteInPlaceIsNotAltered(t *testing.T) {
	r := newRig(t).watch(Options{})
	r.add(session, ran("a", "ls")+use("b", "ls"))
	r.must(r.tailer.Sync(r.emit))
	r.write(session, "")
	r.sync()
	r.add(session, ran("a", "ls")+ran("b", "ls"))
	r.finish("b succeeded")
}

func TestHostileFiles(t *testing.T) {
	outside := newRig(t)
	outside.add("secret.jsonl", use("x", "ls"))
	r := newRig(t).watch(Options{})
	r.add("elsewhere.jsonl", use("a", "ls"))
	r.must(os.MkdirAll(r.path(".claude/projects/-p"), 0o755))

	r.must(syscall.Mkfifo(r.path(".claude/projects/-p/fifo.jsonl"), 0o600))
	r.must(syscall.Mkfifo(r.path(".bashrc"), 0o600))
	r.sync("damaged 0: cannot be read: not a regular file")
	r.must(os.Symlink(outside.path("secret.jsonl"), r.path(".claude/projects/-p/out.jsonl")))
	r.sync("damaged 0: cannot be read: a link leads out of the home")
	r.must(os.Symlink(outside.dir, r.path(".claude/projects/-out")))
	r.sync("opened secret.jsonl", "x open") // a folder may be on another disk
	r.must(os.Symlink(r.path("elsewhere.jsonl"), r.path(session)))
	r.sync("opened s1.jsonl", "a open")
	r.finish()
}

func TestReplacedByWhatCannotBeRead(t *testing.T) {
	r := newRig(t).watch(Options{})
	r.add(session, use("a", "ls"))
	r.sync("opened s1.jsonl", "a open")
	r.must(os.Remove(r.path(session)))
	r.must(syscall.Mkfifo(r.path(session), 0o600))
	r.sync("altered: the transcript was replaced: not a regular file")
	r.finish()
}

func TestFileOfAnotherUser(t *testing.T) {
	r := newRig(t)
	var err error
	r.tailer, err = Home(r.dir, uint32(os.Getuid())+1, Options{})
	r.must(err)
	defer r.tailer.Close()
	r.add(session, use("a", "ls"))
	r.sync(fmt.Sprintf("damaged 0: cannot be read: owned by uid %d, not %d", os.Getuid(), os.Getuid()+1))
}

func TestEnvironmentMovesTheFolder(t *testing.T) {
	elsewhere := newRig(t)
	elsewhere.add("cfg/projects/-p/old.jsonl", use("o", "ls"))
	r := newRig(t).watch(Options{})
	time.Sleep(3 * StampLag)
	launch := Launch{Agent: "claude", Time: time.Now(), Cwd: elsewhere.dir}
	launch.Env = []string{"CLAUDE_CONFIG_DIR=cfg", "HOME=" + r.dir}
	elsewhere.add("cfg/projects/-p/s1.jsonl", use("a", "ls")) // before the launch is heard of
	r.tailer.Launched(launch)
	r.sync("opened s1.jsonl (backlog)", "a open (backlog)") // by the time that it states
	if got := r.entries[1].Rel; got != session {
		t.Errorf("Rel is %q", got)
	}

	launch.Env = []string{"HOME=" + elsewhere.path("home")}
	r.tailer.Launched(launch)
	elsewhere.add("home/.claude/projects/-p/s2.jsonl", use("b", "ls"))
	r.sync("opened s2.jsonl", "b open")
}

func TestFollowNamedPaths(t *testing.T) {
	r := newRig(t)
	r.add("one [1].log", use("a", "ls"))
	r.add("logs/notes.txt", "not a transcript\n")
	r.follow("one [1].log", "logs")
	r.await("opened one [1].log", "a open")
	r.add("one [1].log", result("a"))
	r.add("logs/new/two", use("b", "pwd"))
	r.sync("opened two", "b open", "a succeeded")
	r.add("logs/new/two.zst", packed(ran("b", "pwd")))
	r.sync()
	r.must(os.Remove(r.path("logs/new/two")))
	r.finish("opened two.zst", "b succeeded")
}

func TestMoreFilesThanAreKeptActive(t *testing.T) {
	r := newRig(t).watch(Options{})
	for i := range maxActive + 10 {
		r.add(fmt.Sprintf(".claude/projects/-p/%04d.jsonl", i), use(fmt.Sprint("c", i), "ls"))
	}
	r.must(r.tailer.Sync(r.emit))
	if n := len(r.tailer.active); n != maxActive {
		t.Errorf("%d files are active", n)
	}
	r.entries = nil
	r.add(".claude/projects/-p/0000.jsonl", result("c0"))
	r.must(r.tailer.Finish(r.emit))
	if last := r.entries[len(r.entries)-1]; len(r.entries) != 3 || last.Backlog ||
		last.Call.Outcome != transcript.Succeeded {
		t.Errorf("got %d entries, the last %s", len(r.entries), describe(last))
	}
}
