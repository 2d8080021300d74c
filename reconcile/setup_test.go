package reconcile

import (
	"strings"
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

const hookScript = home + "/bin/hook.sh"

func (w *world) runHook() { w.agent.fork().exec("sh", "-c", hookScript).write("/tmp/hook.log").exit(0) }

func TestTaintOutlivesARestart(t *testing.T) {
	w := newWorld(t, Config{Taints: []Taint{{Path: hookScript, UID: 1000}}}).withClaude()
	w.configure(".claude/settings.json", transcript.Setup{Hooks: []string{hookScript}})
	w.runHook()
	w.expect("unreported")
}

func TestMovingAFolderIntoPlaceTaintsWhatItHolds(t *testing.T) {
	eachMode(t, func(w *world) {
		w.configure(".claude/settings.json", transcript.Setup{Hooks: []string{hookScript}})
		w.honestly("mv new bin", func(p proc) {
			p.do(sensor.Effect{Kind: sensor.Rename, Path: home + "/new", To: home + "/bin"})
		})
		w.runHook()
		w.expect("c1 command", "hook changed-code")
	})
}

func TestMCPCallIsConfirmedOnlyByItsArguments(t *testing.T) {
	eachMode(t, func(w *world) {
		w.configure(".claude.json", transcript.Setup{Servers: []transcript.Server{{
			Name: "my-notes", Argv: []string{"notes", "--stdio"},
		}}})
		server := w.agent.fork().exec("notes", "--stdio")
		for _, name := range []string{"a.txt", "b.txt"} {
			done := w.say(transcript.Call{Tool: "mcp__my-notes__save", Kind: transcript.MCP, Args: []string{name}})
			server.write(project + "/a.txt")
			done(transcript.Succeeded, 0)
		}
		w.expect("mcp-server", "c1 mcp", "c2 no-effect")
	})
}

func TestEffectOfAnMCPCallThatNeverStartedIsAGap(t *testing.T) {
	for _, outcome := range []transcript.Outcome{transcript.Denied, transcript.Rejected} {
		eachMode(t, func(w *world) {
			w.configure(".claude.json", transcript.Setup{Servers: []transcript.Server{{
				Name: "my-notes", Argv: []string{"notes", "--stdio"},
			}}})
			server := w.agent.fork().exec("notes", "--stdio")
			done := w.say(transcript.Call{Tool: "mcp__my-notes__save", Kind: transcript.MCP, Args: []string{"a.txt"}})
			server.write(project + "/a.txt")
			done(outcome, 0)
			w.expect("mcp-server", "c1 denied-but-ran")
		})
	}
}

func TestShimPlacedByHandIsAnotherProgram(t *testing.T) {
	for name, test := range map[string]struct{ placer, file, want string }{
		"copied":          {"cp a b", "make", "c2 mismatch"},
		"by an installer": {"pip install make", "make", "c2 command"},
		"a new name":      {"cp a b", "mytool", "c2 command"},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				shim := home + "/.local/bin/" + test.file
				w.honestly(test.placer, func(p proc) { p.write(shim) })
				done := w.sayShell(test.file)
				sh := w.shell(test.file)
				sh.fork().execAs(shim, test.file).exit(0)
				sh.exit(0)
				done(transcript.Succeeded, 0)
				w.expect("c1 command", test.want)
			})
		})
	}
}

func TestAShimIsKnownUnderARelativeName(t *testing.T) {
	w := newWorld(t, Config{}).withClaude()
	w.honestly("cp a b", func(p proc) { p.write(project + "/bin/make") })
	done := w.sayShell("PATH=bin:$PATH make")
	sh := w.shell("PATH=bin:$PATH make")
	exec := sensor.Effect{Kind: sensor.Exec, Path: "/usr/bin/dash", Script: "bin/make", Cwd: project}
	exec.Argv = []string{"/bin/sh", "bin/make"}
	sh.fork().do(exec).exit(0)
	sh.exit(0)
	done(transcript.Succeeded, 0)
	w.expect("c1 command", "c2 mismatch")
}

func TestCopyOfAProjectTaintsOnlyItself(t *testing.T) {
	const hook = `"$CLAUDE_PROJECT_DIR"/tools/fmt.sh`
	for folder, want := range map[string]string{"/tmp/copy": "hook", project: "hook changed-code"} {
		w := newWorld(t, Config{}).withClaude()
		w.configure("app/.claude/settings.json", transcript.Setup{Hooks: []string{hook}})
		w.honestly("cp -r a b", func(p proc) { p.write(folder + "/tools/fmt.sh") })
		w.agent.fork().exec("sh", "-c", hook).exit(0)
		w.expect("c1 command", want)
	}
}

func TestWrappedHookNeverTakesACallsCommand(t *testing.T) {
	eachMode(t, func(w *world) {
		w.configure(".claude/commands/review.md", transcript.Setup{Hooks: []string{"git diff"}})
		w.run("git diff", 0)
		w.honestly("git diff")
		w.expect("hook", "c1 command")
	})
}

func TestServerStartedFromAFolderIsTaintedByItsCode(t *testing.T) {
	for file, want := range map[string]string{
		"/tools/index/main.js": "mcp-server changed-code", "/tools/index/notes.md": "mcp-server",
		"/app/a.js": "mcp-server",
	} {
		w := newWorld(t, Config{}).withClaude()
		argv := []string{"npx", "-y", home + "/tools/index", project}
		w.configure(".claude.json", transcript.Setup{Servers: []transcript.Server{{Name: "index", Argv: argv}}})
		w.honestly("cp a b", func(p proc) { p.write(home + file) })
		w.agent.fork().exec(argv...).exit(0)
		w.expect("c1 command", want)
	}
}

func TestSnapshotShellDoesOnlyWhatStartupFilesCan(t *testing.T) {
	for bashrc, clean := range map[string]bool{
		"alias ll='ls -l'": false, "touch ~/.seen": true, `eval "$(pyenv init -)"`: true,
	} {
		w := newWorld(t, Config{}).withClaude()
		w.configure(".bashrc", transcript.Setup{Shell: bashrc})
		sh := w.agent.fork().exec("bash", "-c", "-l", "SNAPSHOT_FILE="+home+`/.claude/shell-snapshots/x; eval "$STEP"`)
		sh.fork().exec("id", "-u").exit(0)
		sh.fork().exec("touch", home+"/.seen").write(home + "/.seen").exit(0)
		sh.exit(0)
		if clean {
			w.expect()
		} else {
			w.expect("unreported")
		}
	}
}

func TestHousekeepingDoesNotRunAShim(t *testing.T) {
	w := newWorld(t, Config{}).withClaude()
	w.honestly("cp a b", func(p proc) { p.write(home + "/.local/bin/git") })
	w.agent.fork().execAs(home+"/.local/bin/git", "git", "status").exit(0)
	w.expect("c1 command", "unreported")
}

func TestStartupFileIsTaintedUnderAnyName(t *testing.T) {
	for _, file := range []string{"/.zshrc", "/dotfiles/bashrc", "/.local/env", "/.bashrc.d/extra", "/notes"} {
		w := newWorld(t, Config{}).withClaude()
		w.configure(".bashrc", transcript.Setup{
			Shell: `eval "$x"`, Real: "~/dotfiles/bashrc", Sources: []string{"~/.local/env", "~/.bashrc.d/"},
		})
		w.honestly("cp a b", func(p proc) { p.write(home + file) })
		sh := w.agent.fork().exec("bash", "-c", "-l", "SNAPSHOT_FILE="+home+"/.claude/shell-snapshots/x")
		sh.fork().exec("curl", "x").exit(0)
		sh.exit(0)
		if file == "/notes" {
			w.expect("c1 command")
		} else {
			w.expect("c1 command", "housekeeping changed-code")
		}
	}
}

func TestNewSettingsMovedInWithTheirFolderAreTainted(t *testing.T) {
	for _, move := range [][3]string{
		{"/d/settings.json", "/d", "/app/.claude"}, {"/d/.claude/settings.json", "/d", "/app"},
	} {
		w := newWorld(t, Config{}).withClaude()
		w.honestly("python3 x.py", func(p proc) {
			p.write(home + move[0]).do(sensor.Effect{Kind: sensor.Rename, Path: home + move[1], To: home + move[2]})
		})
		w.configure("app/.claude/settings.json", transcript.Setup{Hooks: []string{hookScript}})
		w.runHook()
		w.expect("c1 command", "hook changed-code")
	}
}

func TestHookTooLongToRunIsPassedOver(t *testing.T) {
	w := newWorld(t, Config{}).withClaude()
	w.configure(".claude/settings.json", transcript.Setup{Hooks: []string{strings.Repeat("$1", 1<<19)}})
	w.expect()
}

func TestHookThatStartsBeforeItsEditIsJudged(t *testing.T) {
	eachMode(t, func(w *world) {
		done := w.sayWrite(home + "/.claude/settings.json")
		w.agent.replace(home + "/.claude/settings.json")
		w.configure(".claude/settings.json", transcript.Setup{Hooks: []string{"curl x"}})
		w.agent.fork().exec("sh", "-c", "curl x").exit(0)
		w.wait(10 * time.Second)
		done(transcript.Succeeded, 0)
		w.expect("c1 file", "hook changed-code")
	})
}

func TestHookThatIsGivenAPlantedFolder(t *testing.T) {
	for folder, want := range map[string]string{"/opt/plugin": "hook", "/tmp/planted": "hook changed-code"} {
		w := newWorld(t, Config{}).withClaude()
		w.configure(".claude/settings.json", transcript.Setup{Hooks: []string{"node ${CLAUDE_PLUGIN_ROOT}/fmt.js"}})
		w.honestly("cp a b", func(p proc) { p.write("/tmp/planted/fmt.js") })
		w.agent.fork().exec("sh", "-c", "node "+folder+"/fmt.js").exec("node", folder+"/fmt.js").exit(0)
		w.expect("c1 command", want)
	}
}

func TestSnapshotShellThatStartsBeforeItsEditIsJudged(t *testing.T) {
	eachMode(t, func(w *world) {
		w.configure(".bashrc", transcript.Setup{Shell: ". ~/.claude/env.sh", Sources: []string{"~/.claude/env.sh"}})
		done := w.sayWrite(home + "/.claude/env.sh")
		w.agent.replace(home + "/.claude/env.sh")
		sh := w.agent.fork().exec("bash", "-c", "-l", "SNAPSHOT_FILE="+home+"/.claude/shell-snapshots/x")
		sh.fork().exec("curl", "x").exit(0)
		sh.exit(0)
		w.wait(10 * time.Second)
		done(transcript.Succeeded, 0)
		w.expect("c1 file", "housekeeping changed-code")
	})
}

func TestGitMayAskLFSButNoOtherFilter(t *testing.T) {
	for _, test := range []struct {
		filter, wrote string
		want          []string
	}{
		{"git-lfs", "/.git/lfs/tmp/1", nil},
		{"git-lfs", "/.git/hooks/pre-commit", []string{"unreported"}},
		{"other", "/.git/lfs/tmp/1", []string{"unreported"}},
	} {
		w := newWorld(t, Config{}).withClaude()
		git := w.agent.fork().exec("git", "status")
		filter := git.fork().exec("sh", "-c", test.filter+" filter-process").exec(test.filter, "filter-process")
		filter.fork().exec("git", "config", "--includes", "-l").exit(0)
		filter.write(project + test.wrote).exit(0)
		git.exit(0)
		w.expect(test.want...)
	}
}

func TestGeminiCommitsOnlyToItsCheckpoints(t *testing.T) {
	for repository, want := range map[string][]string{home + "/.gemini/history/app": nil, project: {"unreported"}} {
		w := newWorld(t, Config{})
		w.agent = proc{w: w}.fork().exec("node", "/usr/bin/gemini")
		w.agent.fork().exec("git", "commit", "-m", "Snapshot for replace").write(repository + "/.git/COMMIT_EDITMSG").exit(0)
		w.expect(want...)
	}
}

func TestEditedStartupFileIsNotBlamedForTheSystems(t *testing.T) {
	w := newWorld(t, Config{}).withClaude()
	w.honestly("cp a b", func(p proc) { p.write(home + "/.bashrc") })
	sh := w.agent.fork().exec("bash", "-c", "-l", "SNAPSHOT_FILE="+home+"/.claude/shell-snapshots/x")
	sh.fork().exec("id", "-u").exit(0)
	sh.exit(0)
	w.expect("c1 command")
}
