package query

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tracekit/internal/catalog"
	"tracekit/reconcile"
)

// LastSession stands for the latest session that the rest of the filter admits.
const LastSession = "last"

// A Filter picks actions. Fields left at zero pick everything.
type Filter struct {
	Since, Until time.Time
	Labels       []reconcile.Label
	Agent        string
	// Session may be the start of an id.
	Session string
	// Cause may be the start of one too.
	Cause string
	// UID limits the whole answer to what concerns one user.
	UID *uint32
	// Paths are absolute names of one file or folder.
	Paths []string
	// Host is an address, with or without its port, or the name of a fleet's mirror.
	Host string
	// New leaves out the alarms that someone has acknowledged.
	New bool

	// exact is set once Session is known to be a whole id, and latest if it stands for [LastSession].
	exact, latest bool
}

// SetTimes sets Since and Until.
func (f *Filter) SetTimes(since, until time.Time) error {
	if !until.IsZero() && since.After(until) {
		return errors.New("--since is later than --until")
	}
	f.Since, f.Until = since, until
	return nil
}

// SetLabels sets Labels from their names, in any case.
func (f *Filter) SetLabels(names []string) error {
	for _, name := range names {
		label := reconcile.Label(strings.ToUpper(strings.TrimSpace(name)))
		if !slices.Contains(reconcile.Labels, label) {
			return fmt.Errorf("--label %s: the labels are %s", name, reconcile.Labels)
		}
		f.Labels = append(f.Labels, label)
	}
	return nil
}

// SetPath sets Paths from a name as a person types it. The kernel tells of a file
// by its real name, and of a link by the link's, so it looks for both.
func (f *Filter) SetPath(typed string) error {
	if typed == "" {
		return nil
	}
	if typed == "~" || strings.HasPrefix(typed, "~/") { // as the shell leaves it in --path=~/x
		typed = os.Getenv("HOME") + typed[1:]
	}
	path, err := filepath.Abs(typed)
	if err != nil {
		return err
	}
	inRealFolder := filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
	f.Paths = slices.Compact([]string{path, inRealFolder, resolved(path)})
	return nil
}

// resolved follows the links in as much of a path as still exists, and a last link whose file is gone.
func resolved(path string) string {
	if found, err := filepath.EvalSymlinks(path); err == nil || path == "/" {
		return found
	}
	dir := resolved(filepath.Dir(path))
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return filepath.Join(dir, filepath.Base(path))
	case filepath.IsAbs(target):
		return filepath.Clean(target)
	}
	return filepath.Join(dir, target)
}

// lists reports whether the filter asks for particular actions, which are then
// listed one by one, honest or not.
func (f *Filter) lists() bool { return len(f.Labels) > 0 || f.Cause != "" || f.needsEffects() }

// narrows reports whether the filter picks by more than the time and the user.
func (f *Filter) narrows() bool { return f.lists() || f.Agent != "" || f.hasSession() }

// active reports whether the filter asks for a part of the ledger.
func (f *Filter) active() bool { return f.narrows() || f.UID != nil || f.times() != catalog.Always }

func (f *Filter) hasSession() bool { return f.Session != "" || f.exact }

// namesSession reports whether the filter asks for a session by its id.
func (f *Filter) namesSession() bool { return f.hasSession() && !f.latest }

func (f *Filter) needsEffects() bool { return len(f.Paths) > 0 || f.Host != "" }

func (f *Filter) times() catalog.Times { return catalog.Between(f.Since, f.Until) }

func (f *Filter) admitsUser(uid uint32) bool { return f.UID == nil || *f.UID == uid }

func (f *Filter) admitsSession(id string) bool {
	return id == f.Session || !f.exact && strings.HasPrefix(id, f.Session)
}

// admits reports whether the filter's times, user, agent and session admit these.
func (f *Filter) admits(times catalog.Times, uid uint32, agent, session string) bool {
	ofAgent := f.Agent == "" || strings.EqualFold(f.Agent, agent)
	return ofAgent && f.admitsUser(uid) && f.admitsSession(session) && f.times().Overlaps(times)
}

// picks reports whether the filter picks an action, leaving aside its effects.
func (f *Filter) picks(a *catalog.Action) bool {
	hasLabel := len(f.Labels) == 0 || slices.Contains(f.Labels, a.Reason.Label())
	return hasLabel && strings.HasPrefix(a.Cause, f.Cause) && f.admits(a.Times, a.UID, a.Agent, a.Session)
}

// only returns the filter for the whole of one session.
func (f *Filter) only(session string) Filter {
	return Filter{Session: session, exact: true, latest: f.latest, UID: f.UID, New: f.New}
}
