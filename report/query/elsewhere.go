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
	if person, isRoots := sudoCaller(s.Dir); isRoots {
		return append(all, withoutSudo(person)...)
	}
	if isPersons(s.Dir) {
		return append(all, withSudo()...)
	}
	return all
}

// sudoCaller returns who called sudo, if somebody did and the ledger in dir is root's.
func sudoCaller(dir string) (launch.User, bool) {
	if filepath.Clean(dir) != config.SystemLedger || os.Geteuid() != 0 {
		return launch.User{}, false
	}
	person, err := launch.Lookup("")
	return person, err == nil && person.UID != 0
}

// isPersons reports whether the ledger in dir is the one for the caller's runs without sudo.
func isPersons(dir string) bool {
	return os.Geteuid() != 0 && filepath.Clean(dir) == config.OwnLedger()
}

// sudoMark names a file that is as new as a person's last run with sudo. It is
// beside root's state, into which they cannot see.
func sudoMark(uid int) string { return fmt.Sprintf("%s.sudo/%d", config.SystemState, uid) }

// MarkSudoRun lets whoever called sudo learn that root's ledger, if dir is that, has a run of theirs up to now.
func MarkSudoRun(dir string) {
	person, isRoots := sudoCaller(dir)
	if !isRoots {
		return
	}
	const searchable = 0o711
	mark := sudoMark(int(person.UID))
	_ = os.Mkdir(filepath.Dir(mark), searchable) // without the mark, their report only has a note
	_ = os.Chmod(filepath.Dir(mark), searchable) // whatever the umask
	_ = os.WriteFile(mark, nil, 0o600)
}

// withSudo returns the time in which the caller has made runs in root's ledger.
func withSudo() []report.Unchecked {
	mark, err := os.Stat(sudoMark(os.Getuid()))
	if err != nil || !rootHasLedger() {
		return nil
	}
	return []report.Unchecked{{Kind: report.Elsewhere, To: mark.ModTime(), What: inRootsLedger}}
}

const inRootsLedger = "runs made with sudo, which sudo tracekit report shows"

func rootHasLedger() bool {
	_, err := os.Stat(config.SystemLedger)
	return !errors.Is(err, fs.ErrNotExist)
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
	const what = "runs made without sudo, which tracekit report --ledger ~/.local/state/tracekit/ledger shows"
	return []report.Unchecked{{Kind: report.Elsewhere, To: last, What: what, Users: []uint32{person.UID}}}
}

// noteRootsLedger tells a person of root's ledger, if nothing shows whether any run in it is theirs.
func (r *reader) noteRootsLedger(summary *report.Summary) {
	if isPersons(r.dir) && !r.Filter.namesSession() && rootHasLedger() && withSudo() == nil {
		summary.Note("Not read: " + inRootsLedger + ".")
	}
}
