// Package setup is what "tracekit install" and "tracekit uninstall" do to a host:
// its configuration, its units and its agents' hooks, in a safe order.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"tracekit/guard/gate/managed"
	"tracekit/internal/config"
	"tracekit/internal/launch"
	"tracekit/systemd"
	"tracekit/systemd/service"
)

// A Host is this host, with where to tell what is done to it.
type Host struct {
	Out    io.Writer
	Notice func(format string, args ...any)
}

// A Change is what to install. What it does not name stays as it is.
type Change struct {
	// User is a name or a number, and Home replaces that account's home.
	User, Home string
	// Shared is nil to guess whether a person uses the account.
	Shared *bool
	// Notify is a URL or a line for the shell.
	Notify string
	Gate   bool
	// Credentials and Servers name a fleet.
	Credentials, Servers string
}

// Install makes a change, and has systemd run this program from now on.
func (h Host) Install(c Change) error {
	err := needSystemd("install")
	var fleet *systemd.Fleet
	if err == nil && c.Credentials+c.Servers != "" {
		fleet, err = systemd.NewFleet(c.Credentials, c.Servers)
	}
	if err != nil {
		return err
	}
	settings, err := h.configure(c)
	if err != nil {
		return err
	}
	program, err := systemd.Install()
	if err == nil {
		err = service.Await(settings)
	}
	if err == nil && c.Gate {
		err = h.printHooks(managed.Install("/", program))
	}
	if err == nil {
		err = systemd.InstallShip(program, fleet)
	}
	if err != nil {
		return err
	}
	if fleet != nil {
		fmt.Fprintf(h.Out, "Shipping the ledger to %s.\n", c.Servers)
	}
	for _, user := range settings.Pipeline.Config.Users {
		fmt.Fprintf(h.Out, "Watching %s: %s.\n", user.Name, service.Scope(user))
	}
	for _, warning := range settings.Warnings() {
		h.Notice("warning: %s", warning)
	}
	fmt.Fprintf(h.Out, "Installed %s. The ledger is %s; keep a copy of its key.pub on another host.\n",
		program, config.SystemLedger)
	if slices.ContainsFunc(settings.Users, func(u config.User) bool { return u.Shared }) {
		fmt.Fprintln(h.Out, "Next: use your agent as usual, then run tracekit sessions. That needs no sudo.")
	} else {
		fmt.Fprintln(h.Out, "Next: sudo tracekit status, sudo tracekit report")
	}
	return nil
}

// configure makes the change in the configuration file, and returns all that the file says.
func (h Host) configure(c Change) (*service.Settings, error) {
	if c.User != "" {
		if err := h.configureUser(c); err != nil {
			return nil, err
		}
	}
	if _, err := os.Stat(config.File); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("name the user to watch with --user")
	}
	if c.Notify != "" {
		if err := config.SetNotify(config.File, c.Notify); err != nil {
			return nil, err
		}
	}
	settings, err := service.Load(config.File)
	if err == nil && settings.Paths != (config.Paths{}).OrDefaults() {
		err = fmt.Errorf("%s sets paths, which the systemd units do not follow: remove them", config.File)
	}
	return settings, err
}

func (h Host) configureUser(c Change) error {
	account, err := launch.Lookup(c.User)
	if err != nil {
		return err
	}
	account.Home = cmp.Or(c.Home, account.Home)
	user, known := configured(c.User)
	if !known && c.Shared == nil {
		var why string
		user.Shared, why = systemd.UsedByPerson(account)
		h.Notice("taking --shared=%t for %s, as %s", user.Shared, account.Name, why)
	}
	user.Name, user.Home = cmp.Or(user.Name, account.Name), cmp.Or(c.Home, user.Home)
	if c.Shared != nil {
		user.Shared = *c.Shared
	}
	if _, err := user.Account(); err != nil {
		return fmt.Errorf("%w with --home", err)
	}
	return config.SetUser(config.File, user)
}

// configured returns the entry of a user, under whichever name it has. The account may be gone.
func configured(name string) (config.User, bool) {
	system, err := config.Load(config.File)
	if err != nil {
		return config.User{}, false
	}
	account, unknown := launch.Lookup(name)
	for _, user := range system.Users {
		other, err := launch.Lookup(user.Name)
		if user.Name == name || err == nil && unknown == nil && other.UID == account.UID {
			return user, true
		}
	}
	return config.User{}, false
}

// RemoveUser stops watching one user. With the last one it uninstalls.
func (h Host) RemoveUser(name string) error {
	if err := needSystemd("uninstall"); err != nil {
		return err
	}
	if name == "" { // as from a variable that is not set
		return errors.New("--user names nobody")
	}
	system, err := config.Load(config.File)
	if err != nil {
		return err
	}
	user, known := configured(name)
	switch {
	case !known:
		return fmt.Errorf("%s is not watched: see tracekit status", name)
	case len(system.Users) == 1:
		return h.Uninstall()
	}
	if err := config.RemoveUser(config.File, user.Name); err != nil {
		return err
	}
	if err := systemd.Reload(); err != nil {
		return err
	}
	fmt.Fprintf(h.Out, "%s is not watched any more. Their records stay in %s.\n", user.Name, config.SystemLedger)
	return nil
}

// Uninstall stops watching. The ledger, its key and the program stay.
func (h Host) Uninstall() error {
	if err := needSystemd("uninstall"); err != nil {
		return err
	}
	// The gate goes first: without the service it would deny every call.
	if err := h.printHooks(managed.Uninstall("/")); err != nil {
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
	fmt.Fprintf(h.Out, "No one is watched any more. The ledger stays in %s.\n", config.SystemLedger)
	return nil
}

func (h Host) printHooks(files []string, err error) error {
	for _, file := range files {
		fmt.Fprintf(h.Out, "Changed the gate's hook in %s.\n", file)
	}
	return err
}

func needSystemd(command string) error {
	if os.Geteuid() != 0 {
		return fmt.Errorf("%s needs root: sudo tracekit %[1]s", command)
	}
	if !systemd.Running() {
		return errors.New(`systemd is not running here: use "tracekit watch", ` +
			`or have another supervisor run "tracekit signer" and "tracekit service"`)
	}
	syscall.Umask(0o022) // hooks run as the user, and read the configuration
	return nil
}
