package service

import (
	"tracekit/report/notify"
	"tracekit/systemd"
)

// senders returns the ways in which the settings have people told.
func (s *Settings) senders() (all []notify.Sender) {
	if len(s.Notify.Command) > 0 {
		all = append(all, notify.Command(systemd.Unconfined(s.Notify.Command)))
	}
	if s.webhook != "" {
		all = append(all, notify.Webhook(s.webhook))
	}
	if desktop := s.desktop(); len(desktop) > 0 {
		all = append(all, desktop)
	}
	return all
}

// desktop leaves out an agent's own account, where no person looks and a notice would itself be a GAP.
func (s *Settings) desktop() (people notify.Desktop) {
	for i, user := range s.Pipeline.Config.Users {
		if user.Shared && s.Notify.OnDesktop() {
			people = append(people, s.Accounts[i])
		}
	}
	return people
}
