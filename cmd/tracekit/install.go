package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"tracekit/internal/config"
	"tracekit/systemd/setup"
)

func newInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install --user U [--shared] [--notify TARGET] [--gate] [--fleet FILE --server HOST:PORT,...]",
		Short: "Watch a user from boot, with systemd",
		Long: `Add a user to ` + config.File + `, and have systemd run the signer and the
service from now on. It is safe to repeat: run it again to add another user, or
with no --user to upgrade to this program.

For an account that a person logs in to, only agents' process trees are watched.
For any other, everything is. --shared or --shared=false decides instead.`,
		Example: `  sudo tracekit install --user "$USER"
  sudo tracekit install --user agent --shared=false --notify https://chat.example.com/hooks/abc
  sudo tracekit install --fleet web1.creds --server n1:4222,n2:4222,n3:4222`,
		Args: cobra.NoArgs,
	}
	user := addUserFlags(cmd, "watch `U`, a name or a number")
	shared := cmd.Flags().Bool("shared", false, "watch only agents' process trees (default: if a person logs in)")
	var change setup.Change
	flags := cmd.Flags()
	flags.StringVar(&change.Notify, "notify", "", "also post each alarm to a URL, or pipe it to a shell command: `TARGET`")
	flags.BoolVar(&change.Gate, "gate", false, "also have every agent here ask \"tracekit hook\" before each tool call")
	flags.StringVar(&change.Credentials, "fleet", "", "also ship the ledger, with this host's `FILE` from fleet enroll")
	flags.StringVar(&change.Servers, "server", "", "the fleet's servers, `HOST:PORT,...`")
	cmd.MarkFlagsRequiredTogether("fleet", "server")
	cmd.RunE = func(*cobra.Command, []string) (err error) {
		change.User = user.name
		if flags.Changed("shared") {
			change.Shared = shared
		}
		if user.home != "" {
			change.Home, err = filepath.Abs(user.home)
		}
		if err != nil {
			return err
		}
		return setup.Host{Out: os.Stdout, Notice: notice}.Install(change)
	}
	return cmd
}

func newUninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall [--user U]",
		Short: "Stop watching one user or everyone, and keep the ledger",
		Long: `Stop and remove the systemd units and the gate, and detach the sensor. The ledger,
its key and the program stay. The configuration is renamed to config.yaml.removed.

With --user, stop watching only that user, unless they are the last.`,
		Example: "  sudo tracekit uninstall --user agent\n  sudo tracekit uninstall",
		Args:    cobra.NoArgs,
	}
	user := cmd.Flags().String("user", "", "stop watching only `U`, a name or a number")
	cmd.RunE = func(*cobra.Command, []string) error {
		host := setup.Host{Out: os.Stdout, Notice: notice}
		if cmd.Flags().Changed("user") {
			return host.RemoveUser(*user)
		}
		return host.Uninstall()
	}
	return cmd
}
