package service

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"

	"tracekit/internal/config"
	"tracekit/internal/launch"
	"tracekit/pipeline"
	"tracekit/pipeline/live"
	"tracekit/sensor/kernel"
	"tracekit/systemd"
)

// Settings are everything that the configuration decides.
type Settings struct {
	*config.System
	Accounts []launch.User
	// Pipeline holds the profiles, the policy and the record of the configuration.
	Pipeline pipeline.Options
	// webhook is the address that Notify names.
	webhook string
}

// Load reads the configuration and every file that it names. It returns
// settings with an error if only some user is unknown.
func Load(path string) (*Settings, error) {
	system, err := config.Load(path)
	if err != nil {
		return nil, err
	}
	s := &Settings{System: system}
	if s.Pipeline, err = pipeline.NewOptions(Mode, system.Profiles); err != nil {
		return nil, err
	}
	s.Pipeline.Config.NoClaims = system.NoClaims
	if err := s.Pipeline.UsePolicy(system.Policy); err != nil {
		return nil, err
	}
	if s.webhook, err = system.Notify.URL(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := cmp.Or(s.Pipeline.Config.AddFiles(path), s.resolve()); err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// resolve looks up the users. It goes on past one that it cannot find, so that
// the others can still be watched.
func (s *Settings) resolve() (unknown error) {
	if len(s.Users) == 0 {
		return errors.New("it names no user to watch")
	}
	names := map[uint32]string{}
	for _, user := range s.Users {
		account, err := user.Account()
		if other, twice := names[account.UID]; twice && err == nil {
			err = fmt.Errorf("users %s and %s are both uid %d", other, user.Name, account.UID)
		}
		if err != nil {
			unknown = cmp.Or(unknown, err)
			continue
		}
		names[account.UID], s.Accounts = user.Name, append(s.Accounts, account)
		s.Pipeline.Config.Users = append(s.Pipeline.Config.Users, pipeline.Watched(account, user.Shared)...)
	}
	return unknown
}

// Warnings lists what could undo the watch, or keep its notices from people.
func (s *Settings) Warnings() (warnings []string) {
	for _, account := range s.Accounts {
		for _, power := range systemd.Powers(account) {
			warnings = append(warnings, account.Name+" "+power)
		}
	}
	_, missing := exec.LookPath("notify-send")
	if missing != nil && len(s.desktop()) > 0 && len(s.senders()) == 1 {
		warnings = append(warnings, "no one gets notices: install notify-send, or see tracekit install --notify")
	}
	return warnings
}

func (s *Settings) scope() kernel.Options {
	scope := live.Scope(s.Pipeline, s.Accounts...)
	scope.Hooks, scope.PinDir = s.Hooks, s.Paths.Pins
	return scope
}
