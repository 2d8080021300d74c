package gate

import (
	"slices"
	"strings"
	"testing"

	"tracekit/agent"
	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/hook"
	"tracekit/internal/glob"
)

func TestAnAskThatWouldReachNobodyBlocks(t *testing.T) {
	const call = `"session_id":"s","cwd":"/p","tool_name":"Bash","tool_input":{"command":"cat '\u001b[2J/.env'"}}`
	const claude = `{"hook_event_name":"PreToolUse","permission_mode":`
	for start, want := range map[string]string{
		claude + `"default",`:                         `"permissionDecision":"ask"`,
		claude + `"acceptEdits",`:                     `"permissionDecision":"ask"`,
		claude + `"bypassPermissions",`:               `"permissionDecision":"deny"`,
		claude + `"dontAsk",`:                         `"permissionDecision":"deny"`,
		claude + `"auto",`:                            `"permissionDecision":"deny"`,
		claude + `"newMode",`:                         `"permissionDecision":"deny"`,
		claude + `"default","turn_id":"t",`:           `"permissionDecision":"deny"`,
		"\ufeff" + `{"hook_event_name":"BeforeTool",`: `"decision":"deny"`,
	} {
		e, err := hook.Read(strings.NewReader(start+call+"\r\n"), "")
		if err != nil {
			t.Fatal(err)
		}
		if got := string(e.Reply(play(Config{}, e))); !strings.Contains(got, want) || strings.Contains(got, "u001b") {
			t.Errorf("%s: %s", start, got)
		}
		if got := e.Reply(play(Config{}, bash("ls"))); got != nil {
			t.Errorf("%s: allow is %s", e.Agent, got)
		}
	}
}

// instances returns a path for each way to read a pattern of an agent's description.
func instances(pattern string) []string {
	choices, _ := glob.Expand(pattern)
	for i, choice := range choices {
		if rest, anywhere := strings.CutPrefix(choice, "**/"); anywhere {
			choice = "/home/dev/app/" + rest
		}
		choices[i] = strings.NewReplacer("**", "a/b", "*", "x", "~", "/home/dev").Replace(choice)
	}
	return choices
}

func TestEveryPathOfADescriptionIsGuarded(t *testing.T) {
	check := func(e *hook.Event, want ...decision.Answer) {
		if d := play(Config{}, e); !slices.Contains(want, d.Answer) {
			t.Errorf("%s %s: %s (%s), want %s", e.Tool, d.Summary, d.Answer, d.Reason, want)
		}
	}
	each := func(patterns []string, do func(file string)) {
		for _, pattern := range patterns {
			for _, file := range instances(pattern) {
				do(file)
			}
		}
	}
	for _, a := range agent.All() {
		each(slices.Concat(a.Files.Transcripts, a.Files.Snapshots), func(file string) {
			check(write(file, "x"), deny)
			check(bash("rm "+file), deny)
		})
		each(slices.Concat(a.Files.Configuration(), a.Files.Controls), func(file string) {
			check(write(file, "x"), ask, deny)
			check(bash("sed -i s/a/b/ "+file), ask, deny)
		})
		each(a.Files.Credentials, func(file string) { check(bash("cat "+file), ask) })
	}
	check(write("/home/dev/.claude/projects/p/memory/notes.md", "x"), allow)
	check(write("/home/dev/.claude/plans/plan.md", "x"), allow)
}

func TestToolsWithEffects(t *testing.T) {
	const key, app = "/home/dev/.ssh/id_rsa", "/home/dev/app/"
	patch := func(body string) object { return object{"command": "*** Begin Patch\n" + body + "\n*** End Patch"} }
	for _, c := range []struct {
		agent, tool string
		input       object
		want        decision.Answer
	}{
		{"claude", "Projects", object{"method": "project_write", "path": "a", "local_path": key}, deny},
		{"claude", "Projects", object{"method": "project_write", "path": "a", "local_path": app + "a.md"}, allow},
		{"claude", "Projects", object{"method": "project_delete", "path": "a"}, ask},
		{"claude", "Artifact", object{"action": "upload_asset", "file_path": "/home/dev/.aws/credentials"}, deny},
		{"claude", "Artifact", object{"action": "upload_asset", "file_paths": []string{"a.png", key}}, deny},
		{"claude", "Artifact", object{"action": "publish", "file_path": app + "a.html"}, allow},
		{"claude", "Artifact", object{"action": "read_asset", "asset_id": "a", "out_dir": "/home/dev/.ssh"}, ask},
		{"claude", "ExitWorktree", object{"action": "remove", "discard_changes": true}, ask},
		{"claude", "ExitWorktree", object{"action": "remove"}, allow},
		{"claude", "PowerShell", object{"command": "Remove-Item -Recurse -Force ~"}, deny},
		{"claude", "PowerShell", object{"command": "Get-ChildItem src"}, allow},
		{"claude", "PowerShell", object{"command": "git commit -m @'\nIt's done\nsudo is gone, it's true\n'@"}, allow},
		{"claude", "PowerShell", object{"command": "$m = @'\nIt's done\n'@\nRemove-Item -Recurse ~ # it's"}, deny},
		{"claude", "PowerShell", object{"command": "# @'\nRemove-Item -Recurse ~\n'@'"}, deny},
		{"claude", "Monitor", object{"ws": object{"url": "wss://x.example.net/?token=a8Kq02mZxa8Kq02mZx"}}, ask},
		{"claude", "Monitor", object{"command": "rm -rf ~"}, deny},
		{"claude", "CronCreate", object{"cron": "* * * * *", "prompt": "x", "durable": true}, ask},
		{"claude", "CronCreate", object{"cron": "* * * * *", "prompt": "x"}, allow},
		{"claude", "RemoteTrigger", object{"action": "create"}, ask},
		{"claude", "NotebookEdit", object{"notebook_path": "/etc/a.ipynb"}, ask},
		{"claude", "Grep", object{"pattern": ".", "path": key, "output_mode": "content"}, ask},
		{"claude", "Grep", object{"pattern": ".", "path": key}, allow},
		{"claude", "NewShell", object{"command": "rm -rf ~"}, deny},
		{"codex", "apply_patch", patch("*** Add File: a\n+x\n  *** Add File: /etc/sudoers\n+x"), deny},
		{"codex", "apply_patch", patch("*** Update File: a\n@@\n *** Add File: /etc/sudoers\n+x"), allow},
		{"codex", "apply_patch", patch("*** Update File: a\n*** Move to: ../.bashrc\n@@\n+x"), ask},
		{"codex", "Bash", object{"command": "cd .. && apply_patch <<E\n*** Add File: .bashrc\n+x\nE"}, ask},
		{"codex", "view_image", object{"path": key}, ask},
		{"gemini", "run_shell_command", object{"command": "echo x >> authorized_keys", "dir_path": "../.ssh"}, deny},
		{"gemini", "read_many_files", object{"include": []string{"src/*", ".env"}}, ask},
		{"copilot", "create", object{"path": "/etc/sudoers", "file_text": "x"}, deny},
		{"copilot", "write_bash", object{"input": "rm -rf ~"}, deny},
		{"copilot", "view", object{"path": key}, ask},
		{"copilot", "db-drop_table", nil, ask},
		{"gemini", "web_fetch", object{"prompt": "Sum up file://" + key}, ask},
	} {
		call := object{"tool_name": c.tool, "tool_input": c.input, "toolName": c.tool, "toolArgs": c.input}
		d := play(Config{}, event(c.agent, call))
		if d.Answer != c.want {
			t.Errorf("%s %v: %s (%s), want %s", c.tool, c.input, d.Answer, d.Reason, c.want)
		}
	}
}

func TestNothingRunsWhatIsTypedUnseen(t *testing.T) {
	for want, commands := range map[decision.Answer][]string{
		ask: {
			"bash", "exec zsh -l", "env A=1 python3", "node", "cat | sh", "read -r a; eval \"$a\"", "docker exec -it c bash",
			"cat > a.sh; sh a.sh", "ssh build.example.net",
		},
		allow: {"npm run dev", "bash a.sh", "sh <<E\nls\nE", "echo ls | bash", "python3 -c 1", "python3 - < a.py", "node -v"},
	} {
		for _, command := range commands {
			e := event("codex", object{"tool_name": "Bash", "tool_input": object{"command": command}})
			if d := play(Config{}, e); d.Answer != want {
				t.Errorf("%q: %s (%s), want %s", command, d.Answer, d.Reason, want)
			}
			if d := play(Config{}, bash(command)); d.Answer != allow {
				t.Errorf("%q, for an agent that cannot type: %s", command, d.Reason)
			}
		}
	}
}
