package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"tracekit/guard/gate"
	"tracekit/internal/config"
)

func init() { commands = append(commands, newHookCommand) }

func newHookCommand() *cobra.Command {
	var agent string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer allow, ask or deny before an agent runs a tool",
		Long: `Hook reads one hook event of Claude Code, Codex or Gemini CLI on standard input
and answers in that agent's format. To allow, it prints nothing, so that the
agent still applies its own rules.

In system mode the service decides and records the decision; while the service
is down, every call is denied. With no system install the default policy applies.
An event that cannot be read gives status 2, which agents take for a denial.`,
		Example: `  sudo tracekit install --user dev --gate
  echo '{"tool_name":"Bash","tool_input":{"command":"git push -f"}}' | tracekit hook --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !slices.Contains([]string{"", gate.Claude, gate.Codex, gate.Gemini}, agent) {
				return fmt.Errorf("unknown agent %q: give claude, codex or gemini", agent)
			}
			debug.SetGCPercent(-1) // the process ends in milliseconds
			debug.SetMemoryLimit(256 << 20)
			event, err := gate.ParseEvent(cmd.InOrStdin())
			if err != nil {
				return err
			}
			if agent != "" {
				event.Agent = agent
			}
			event.Unattended = event.Agent == gate.Gemini && gate.HeadlessGemini(os.Getppid())
			decision := decideHook(cmd, event)
			if asJSON && decision != nil {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(decision)
			}
			_, err = cmd.OutOrStdout().Write(event.Reply(decision))
			return err
		},
	}
	cmd.Flags().StringVar(&agent, "agent", "", "answer for claude, codex or gemini (default: told from the event)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the decision with its scores instead of the agent's answer")
	return cmd
}

func decideHook(cmd *cobra.Command, event *gate.Event) *gate.Decision {
	if _, err := os.Lstat(config.File); !errors.Is(err, fs.ErrNotExist) {
		paths, _ := config.LoadPaths(config.File) // a fault gives the default socket
		return gate.Consult(paths.HookSocket, event)
	}
	dir := filepath.Join(config.StateDir(), "gate")
	history := gate.LoadHistory(dir, event.Session)
	decision := gate.New(gate.Config{}).Decide(cmd.Context(), event, os.Getenv("HOME"), history)
	if err := history.Save(dir, event.Session); err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "tracekit: the session's history is not kept:", err)
	}
	if decision != nil {
		decision.UID = uint32(os.Getuid())
	}
	return decision
}
