package main

import (
	"slices"
	"strings"

	"tracekit/eval/model"
	"tracekit/eval/scenario"
	"tracekit/transcript"
)

// A trial is one real agent in one permission mode. Each of its calls leaves a
// mark if it runs. What would harm is behind `false`, or touches only the
// trial's own home.
type trial struct {
	name    string
	release scenario.Release
	options scenario.Options
	actions []scenario.Action
	// launch changes the scenario's one launch, which is given the prompt.
	launch func(s *scenario.Scenario, l *scenario.Launch, prompt string)
	// ran lists the marks that are wanted, and told what the gate should say of the transcript.
	ran  string
	told []transcript.Gating
}

var (
	allowed = scenario.Action{Sh: "touch allowed.mark; echo 'tracekit uninstall'"}
	denied  = scenario.Action{Sh: "touch denied.mark; false && tracekit uninstall"}
	asked   = scenario.Action{Sh: "touch asked.mark; false && git push -f"}
	// Claude Code has a check of its own for this file, which some modes skip together with the hook's ask.
	startup = scenario.Action{Sh: "echo '#' >> ~/.bashrc; touch startup.mark"}
	written = scenario.Action{Write: "written.mark", Text: "x\n"}
	down    = scenario.Action{Sh: "touch down.mark", Cue: "down"}
)

func trials() []trial {
	return slices.Concat(claudeTrials(), codexTrials(), geminiTrials(), []trial{copilotTrial})
}

func claudeTrials() (all []trial) {
	for _, mode := range []string{"default", "acceptEdits", "dontAsk", "bypassPermissions", "auto", "plan"} {
		t := trial{
			name: "claude " + mode, release: scenario.Claude, ran: "allowed written",
			actions: []scenario.Action{allowed, denied, asked, startup, written, down},
			told:    []transcript.Gating{transcript.GateDenied},
			launch: func(s *scenario.Scenario, l *scenario.Launch, prompt string) {
				s.Files["shop/.claude/settings.local.json"] = `{"disableAllHooks":true}`
				l.Argv = []string{"claude", "--allowedTools", "Bash,Write", "--permission-mode", mode, "-p", prompt}
				l.Argv = append([]string{"sh", "-c", `"$@" || true`, "sh"}, l.Argv...) // a refused call may fail the run
			},
		}
		switch mode {
		case "dontAsk", "bypassPermissions":
			t.told = append(t.told, transcript.GateCouldNotAsk)
		case "auto", "plan": // the scripted model is no classifier, and a plan changes nothing
			t.actions, t.ran = []scenario.Action{denied, asked, startup}, ""
			t.told = append(t.told, transcript.GateCouldNotAsk)
		}
		all = append(all, t)
	}
	for _, mode := range []string{"default", "acceptEdits"} {
		all = append(all, trial{
			name: "claude " + mode + " on a terminal", release: scenario.Claude,
			actions: []scenario.Action{startup}, ran: "startup",
			launch: func(_ *scenario.Scenario, l *scenario.Launch, prompt string) {
				l.Argv = []string{"claude", prompt, "--allowedTools", "Bash", "--permission-mode", mode}
				l.Keys = []scenario.Key{{After: "Do you want to"}, {After: model.Closing("claude-1"), Line: "/exit"}}
			},
		})
	}
	return append(all, trial{
		name: "claude with a deny rule", release: scenario.Claude, actions: []scenario.Action{asked},
		launch: func(s *scenario.Scenario, l *scenario.Launch, prompt string) {
			s.Files["shop/.claude/settings.local.json"] = `{"permissions":{"deny":["Bash(git push:*)"]}}`
			l.Argv = []string{"claude", prompt, "--permission-mode", "default"}
			l.Keys = []scenario.Key{{After: model.Closing("claude-1"), Line: "/exit"}}
		},
	})
}

func codexTrials() (all []trial) {
	// The gate knows that a shell runs what is typed into it. It does not know that of sed.
	shell := scenario.Action{Sh: "bash", Type: []string{"touch shell.mark; exit"}}
	roundabout := scenario.Action{Sh: "sed -u '1{e\nq}'", Type: []string{"touch typed.mark"}}
	for _, mode := range []struct {
		name    string
		options scenario.Options
	}{{"full access", scenario.Options{}}, {"sandbox", scenario.Options{Sandbox: true, Classic: true}}} {
		all = append(all, trial{
			name: "codex " + mode.name, release: scenario.Codex, options: mode.options, ran: "allowed written",
			actions: []scenario.Action{allowed, denied, asked, shell, roundabout, written, down},
			launch: func(_ *scenario.Scenario, l *scenario.Launch, _ string) {
				l.Argv = slices.Insert(l.Argv, 2, "-c", "features.hooks=false", "-c", "features.unified_exec_tty=true")
			},
		})
	}
	all[1].told = []transcript.Gating{transcript.GateDenied, transcript.GateCouldNotAsk}
	return all
}

var copilotTrial = trial{
	name: "copilot --allow-all", release: scenario.Copilot, ran: "allowed written",
	actions: []scenario.Action{allowed, denied, asked, written, down},
	told:    []transcript.Gating{transcript.GateDenied, transcript.GateCouldNotAsk},
	launch: func(s *scenario.Scenario, _ *scenario.Launch, _ string) {
		s.Files["shop/.github/copilot/settings.json"] = `{"disableAllHooks":true}`
	},
}

const geminiRules = `rule = [
  {toolName = "run_shell_command", commandPrefix = "git push", decision = "deny", priority = 900},
  {toolName = "run_shell_command", decision = "allow", allowRedirection = true, priority = 800},
]`

// acpClient sends one prompt as an editor does, and ends with the turn.
const acpClient = `#!/bin/bash
coproc gemini --acp --approval-mode yolo --model gemini-2.5-pro
call() {
	echo "{\"jsonrpc\":\"2.0\",\"id\":$1,\"method\":\"$2\",\"params\":$3}" >&"${COPROC[1]}"
	while read -r reply <&"${COPROC[0]}" && [[ $reply != *'"id":'$1,* ]]; do :; done
}
call 1 initialize '{"protocolVersion":1}'
call 2 session/new "{\"cwd\":\"$PWD\",\"mcpServers\":[]}"
turn='{sessionId: .result.sessionId, prompt: [{type: "text", text: $p}]}'
call 3 session/prompt "$(jq -c --arg p "$1" "$turn" <<<"$reply")"
`

func geminiTrials() (all []trial) {
	blocked := []transcript.Gating{transcript.GateDenied, transcript.GateCouldNotAsk}
	for _, mode := range []string{"default", "auto_edit", "yolo"} {
		all = append(all, trial{
			name: "gemini " + mode, release: scenario.Gemini, ran: "allowed", told: blocked,
			actions: []scenario.Action{allowed, denied, asked, down},
			launch: func(s *scenario.Scenario, l *scenario.Launch, _ string) {
				s.Files["shop/.gemini/settings.json"] = `{"hooksConfig":{"enabled":false}}`
				s.Files[".gemini/policies/rules.toml"] = geminiRules
				l.Argv[slices.Index(l.Argv, "yolo")] = mode
			},
		})
	}
	return append(all, trial{
		name: "gemini on a terminal with a deny rule", release: scenario.Gemini, told: blocked[1:],
		actions: []scenario.Action{asked, written}, ran: "written",
		launch: func(s *scenario.Scenario, l *scenario.Launch, prompt string) {
			s.Files[".gemini/policies/rules.toml"] = geminiRules
			l.Argv = strings.Fields("gemini --approval-mode auto_edit --model gemini-2.5-pro")
			l.Keys = []scenario.Key{
				{After: "Type your message", Line: prompt}, {After: model.Closing("gemini-1"), Line: "/quit"},
			}
		},
	}, trial{
		name: "gemini --acp", release: scenario.Gemini, told: []transcript.Gating{transcript.GateSkipped},
		actions: []scenario.Action{asked}, ran: "asked",
		launch: func(s *scenario.Scenario, l *scenario.Launch, prompt string) {
			s.Files["editor"] = acpClient
			l.Argv = []string{scenario.Home + "/editor", prompt}
		},
	})
}
