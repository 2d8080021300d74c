package main

import (
	"encoding/json"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"tracekit/guard/gate"
	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/hook"
	"tracekit/guard/policy"
)

func newHookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer allow, ask or deny before an agent runs a tool",
		Long: `Hook reads one hook event of an agent on standard input and answers in that
agent's format. To allow, it prints nothing, so that the agent still applies its
own rules.

In system mode the service decides and records the decision; while the service
is down, every call is denied. With no system install the default policy applies.
An event that cannot be read gives status 2, which agents take for a denial.`,
		Example: `  sudo tracekit install --user dev --gate
  echo '{"tool_name":"Bash","tool_input":{"command":"git push -f"}}' | tracekit hook --json`,
		Args: cobra.NoArgs,
	}
	agent := cmd.Flags().String("agent", "", "answer for the agent of this `NAME` (default: told from the event)")
	asJSON := cmd.Flags().Bool("json", false, "print the decision with its scores instead of the agent's answer")
	policyFile := cmd.Flags().String("policy", "", "decide by the policy in `FILE`, without the service")
	socket := cmd.Flags().String("socket", "", "ask the `SOCKET` of a run --correct")
	cmd.Flags().Lookup("socket").Hidden = true
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		debug.SetGCPercent(-1) // the process ends in milliseconds
		debug.SetMemoryLimit(256 << 20)
		event, err := hook.Read(cmd.InOrStdin(), *agent)
		if err != nil {
			return err
		}
		if *socket != "" {
			_, err := cmd.OutOrStdout().Write(event.Reply(event.Relay(*socket)))
			return err
		}
		d, err := decideHook(cmd, event, *policyFile)
		if err != nil {
			return err
		}
		if *asJSON && d != nil {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(d)
		}
		_, err = cmd.OutOrStdout().Write(event.Reply(d))
		return err
	}
	return cmd
}

func decideHook(cmd *cobra.Command, event *hook.Event, policyFile string) (*decision.Decision, error) {
	var config gate.Config
	if policyFile != "" {
		p, err := policy.Load(policyFile)
		if err != nil {
			return nil, err
		}
		config = p.Gate
	} else if socket, installed := gate.ServiceSocket(); installed {
		return event.Relay(socket), nil
	}
	d, err := gate.New(config).DecideAlone(cmd.Context(), event)
	if err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "tracekit:", err)
	}
	return d, nil
}
