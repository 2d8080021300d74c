package query

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"tracekit/internal/config"
	"tracekit/internal/launch"
	"tracekit/report"
	"tracekit/signer/ledger"
)

// Ledgers returns the folders of the ledger in dir: itself, and then ledger.2
// and so on, where runs recorded while another held it.
func Ledgers(dir string) []string {
	dirs := []string{dir}
	for _, sibling := range ledger.Siblings(dir) {
		if ledger.Exists(sibling.Dir) {
			dirs = append(dirs, sibling.Dir)
		}
	}
	return dirs
}

// unread returns the runs that belong with a ledger's, and are not read with it.
func (s *source) unread() (all []report.Unchecked) {
	for _, sibling := range ledger.Siblings(s.Dir) {
		if sibling.Gone() {
			what := fmt.Sprintf("%s is missing, with its runs; if you meant that, delete %s", sibling.Dir, sibling.Mark)
			all = append(all, report.Unchecked{Kind: report.Damaged, What: what})
		}
	}
	if filepath.Clean(s.Dir) != config.SystemLedger || os.Geteuid() != 0 {
		return all
	}
	if person, err := launch.Lookup(""); err == nil && person.UID != 0 {
		all = append(all, withoutSudo(person)...)
	}
	return all
}

// withoutSudo returns the time in which a person may have made runs in their own
// ledger. Root does not read that one, as the person's agent can write it.
func withoutSudo(person launch.User) []report.Unchecked {
	var last time.Time
	for _, dir := range Ledgers(filepath.Join(person.Home, ".local/state/tracekit/ledger")) {
		if info, err := os.Lstat(filepath.Join(dir, ledger.CheckpointFile)); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	if last.IsZero() {
		return nil
	}
	const what = "the runs made without sudo, which tracekit report --ledger ~/.local/state/tracekit/ledger shows"
	return []report.Unchecked{{Kind: report.Elsewhere, To: last, What: what, Users: []uint32{person.UID}}}
}

// noteRootsLedger tells a person of root's ledger. They cannot see whether any run in it is theirs.
func (r *reader) noteRootsLedger(summary *report.Summary) {
	_, err := os.Stat(config.SystemLedger)
	isOwn := os.Geteuid() != 0 && filepath.Clean(r.dir) == config.OwnLedger()
	if isOwn && !r.Filter.namesSession() && !errors.Is(err, fs.ErrNotExist) {
		summary.Note("Not read: runs made with sudo, which sudo tracekit report shows.")
	}
}
