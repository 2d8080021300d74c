package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"tracekit/guard/gate/managed"
	"tracekit/internal/config"
	"tracekit/systemd"
	"tracekit/systemd/service"
)

func init() { commands = append(commands, newInstallCommand, newUninstallCommand) }

func newInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install --user U [--shared] [--gate] [--fleet FILE --server HOST:PORT,...]",
		Short: "Watch a user from boot, with systemd",
		Long: `Add a user to ` + config.File + `, and have systemd run the signer and the
service from now on. It is safe to repeat: run it again to add another user, or
with no --user to upgrade to this program.

For an account that a person logs in to, only agents' process trees are watched.
For any other, everything is. --shared or --shared=false decides instead.`,
		Example: `  sudo tracekit install --user "$USER"
  sudo tracekit install --user agent --shared=false
  sudo tracekit install --fleet web1.creds --server n1:4222,n2:4222,n3:4222`,
		Args: cobra.NoArgs,
	}
	user := addUserFlags(cmd, "watch `U`, a name or a number")
	shared := cmd.Flags().Bool("shared", false, "watch only agents' process trees (default: if a person logs in to the account)")
	gated := cmd.Flags().Bool("gate", false, "also have every agent on this host ask \"tracekit hook\" before each tool call")
	credentials := cmd.Flags().String("fleet", "", "also ship the ledger to a fleet, with this host's `FILE` from tracekit fleet enroll")
	servers := cmd.Flags().String("server", "", "the fleet's servers, `HOST:PORT,...`")
	cmd.MarkFlagsRequiredTogether("fleet", "server")
	cmd.RunE = func(*cobra.Command, []string) error {
		err := needSystemd("install")
		var fleet *systemd.Fleet
		if err == nil && cmd.Flags().Changed("fleet") {
			fleet, err = systemd.NewFleet(*credentials, *servers)
		}
		if err != nil {
			return err
		}
		if user.name != "" {
			if !cmd.Flags().Changed("shared") {
				shared = nil
			}
			if err := configureUser(user, shared); err != nil {
				return err
			}
		}
		settings, err := service.Load(config.File)
		if errors.Is(err, fs.ErrNotExist) && user.name == "" {
			return errors.New("name the user to watch with --user")
		} else if err != nil {
			return err
		}
		if settings.Paths != (config.Paths{}).OrDefaults() {
			return fmt.Errorf("%s sets paths, which the systemd units do not follow: remove them", config.File)
		}
		program, err := systemd.Install()
		if err != nil {
			return err
		}
		if *gated {
			if err := printChanged(managed.Install("/", program)); err != nil {
				return err
			}
		}
		if err := systemd.InstallShip(program, fleet); err != nil {
			return err
		} else if fleet != nil {
			fmt.Printf("Shipping the ledger to %s.\n", *servers)
		}
		for i, account := range settings.Accounts {
			fmt.Printf("Watching %s: %s.\n", account.Name, scopeText(settings.Users[i].Shared))
			for _, power := range systemd.Powers(account) {
				notice("warning: %s %s", account.Name, power)
			}
		}
		fmt.Printf("Installed %s. The ledger is %s; keep a copy of its key.pub on another host.\n", program, config.SystemLedger)
		fmt.Println("Next: sudo tracekit status, sudo tracekit report")
		return nil
	}
	return cmd
}

func printChanged(files []string, err error) error {
	for _, file := range files {
		fmt.Printf("Changed the gate's hook in %s.\n", file)
	}
	return err
}

func scopeText(shared bool) string {
	if shared {
		return "only agents' process trees"
	}
	return "every process"
}

func needSystemd(command string) error {
	if os.Geteuid() != 0 {
		return fmt.Errorf("%s needs root: sudo tracekit %[1]s", command)
	}
	if !systemd.Running() {
		return errors.New(`systemd is not running here: use "tracekit watch", or have another supervisor run "tracekit signer" and "tracekit service"`)
	}
	syscall.Umask(0o022) // hooks run as the user, and read the configuration
	return nil
}

// configureUser puts a user in the configuration. What no flag says stays as it was.
func configureUser(flags *userFlags, shared *bool) error {
	account, err := flags.account()
	if err != nil {
		return err
	}
	user := config.User{Name: account.Name}
	var why string
	user.Shared, why = systemd.UsedByPerson(account)
	if system, err := config.Load(config.File); err == nil {
		if i := slices.IndexFunc(system.Users, func(u config.User) bool {
			other, err := u.Account()
			return err == nil && other.UID == account.UID
		}); i >= 0 {
			user, why = system.Users[i], ""
		}
	}
	if flags.home != "" {
		user.Home = account.Home
	}
	if shared != nil {
		user.Shared = *shared
	} else if why != "" {
		notice("taking --shared=%t for %s, as %s", user.Shared, user.Name, why)
	}
	if _, err := user.Account(); err != nil {
		return fmt.Errorf("%w with --home", err)
	}
	return config.SetUser(config.File, user)
}

func newUninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Stop watching from boot, and keep the ledger",
		Long: `Stop and remove the systemd units and the gate, and detach the sensor. The ledger, its key and
the program stay. The configuration is renamed to ` + config.File + `.removed.`,
		Example: "  sudo tracekit uninstall",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := needSystemd("uninstall"); err != nil {
				return err
			}
			// The gate goes first: without the service it would deny every call.
			if err := printChanged(managed.Uninstall("/")); err != nil {
				return err
			}
			if err := systemd.Uninstall(); err != nil {
				return err
			}
			renamed := os.Rename(config.File, config.File+".removed")
			if errors.Is(renamed, fs.ErrNotExist) {
				renamed = nil
			}
			if err := cmp.Or(service.Detach(config.Paths{}.OrDefaults()), renamed); err != nil {
				return err
			}
			fmt.Printf("No one is watched any more. The ledger stays in %s.\n", config.SystemLedger)
			return nil
		},
	}
}
