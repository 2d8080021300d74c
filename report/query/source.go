package query

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"tracekit/fleet/mirror"
	"tracekit/internal/catalog"
	"tracekit/internal/config"
	"tracekit/internal/launch"
	"tracekit/internal/record"
	"tracekit/signer/ledger"
)

// Ledgers returns the folders of the ledger in dir. Those of the default ledger
// include ledger.2 and so on, where runs record while another holds it.
func Ledgers(dir string) []string {
	path, _ := filepath.Abs(dir)
	if path != config.DefaultLedger() && path != config.SystemLedger {
		return []string{dir}
	}
	var numbers []int
	entries, _ := os.ReadDir(filepath.Dir(path)) // opening dir says what is wrong
	for _, entry := range entries {
		suffix, found := strings.CutPrefix(entry.Name(), filepath.Base(path)+".")
		if n, err := strconv.Atoi(suffix); found && err == nil && entry.IsDir() {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	dirs := []string{dir}
	for _, n := range numbers {
		dirs = append(dirs, fmt.Sprintf("%s.%d", path, n))
	}
	return dirs
}

// otherLedger tells of the runs that a person made with sudo if they ask without it, and the reverse.
func (r *reader) otherLedger() string {
	if filepath.Clean(r.dir) != config.DefaultLedger() || r.Filter.hasSession() {
		return ""
	}
	if os.Geteuid() != 0 {
		if _, err := os.Stat(config.SystemLedger); errors.Is(err, fs.ErrNotExist) {
			return ""
		}
		return "Not read: runs made with sudo, which sudo tracekit report shows."
	}
	person, err := launch.Lookup("")
	if err != nil || person.UID == 0 || !ledger.Exists(filepath.Join(person.Home, ".local/state/tracekit/ledger")) {
		return ""
	}
	return "Not read: runs made without sudo, which tracekit report shows without it."
}

// A reader answers one request.
type reader struct {
	Request
	dir     string
	sources []*source
	// acks holds the latest acknowledgement of each action as it was seen, by host.
	acks map[ackKey]*record.Ack
}

type ackKey struct {
	host string
	record.Acked
}

// A source is one ledger.
type source struct {
	*catalog.Catalog
	// host is set for a fleet's mirror.
	host string
}

// isMirror reports whether another host wrote the ledger.
func (s *source) isMirror() bool {
	_, err := os.Stat(filepath.Join(s.Dir, mirror.WitnessedFile))
	return err == nil
}

func open(dir string, q Request, rebuild bool) (*reader, error) {
	r := &reader{Request: q, dir: dir}
	err := r.addSources(rebuild)
	if err == nil {
		r.readAcks()
		err = r.resolveSession()
	}
	if err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *reader) close() {
	for _, s := range r.sources {
		s.Close()
	}
}

// addSources opens the ledgers that are not yet open.
func (r *reader) addSources(rebuild bool) error {
	for _, host := range r.hosts() {
		if slices.ContainsFunc(r.sources, func(s *source) bool { return s.Dir == host.Dir }) {
			continue
		}
		options, err := r.trust(host)
		if err != nil {
			return err
		}
		options.Rebuild = rebuild
		c, err := catalog.Open(host.Dir, options)
		if err != nil {
			return err
		}
		r.sources = append(r.sources, &source{c, host.Name})
	}
	return nil
}

// hosts returns the ledgers to read. It takes a mirror's name out of the filter.
func (r *reader) hosts() []mirror.Host {
	hosts, _ := mirror.Hosts(r.dir) // opening dir says what is wrong
	if i := slices.IndexFunc(hosts, func(h mirror.Host) bool { return h.Name == r.Filter.Host }); i >= 0 {
		r.Filter.Host, r.dir = "", hosts[i].Dir
		return hosts[i : i+1]
	}
	if len(hosts) > 0 {
		return hosts
	}
	for i, dir := range Ledgers(r.dir) {
		if i == 0 || ledger.Exists(dir) {
			hosts = append(hosts, mirror.Host{Dir: dir})
		}
	}
	return hosts
}

// trust returns the keys to verify a ledger by: for a mirror, its fleet's.
func (r *reader) trust(host mirror.Host) (options catalog.Options, err error) {
	path, _ := filepath.Abs(host.Dir)
	if mirrors := filepath.Dir(path); filepath.Base(mirrors) == mirror.MirrorsDir {
		fleet := filepath.Dir(mirrors)
		if witness, err := mirror.ReadWitnessKey(filepath.Join(fleet, mirror.WitnessKeyFile)); err == nil {
			options.Pruners = []note.Verifier{witness}
		}
		if key, err := ledger.ReadPublicKey(filepath.Join(fleet, mirror.HostsDir, filepath.Base(path)+".pub")); err == nil {
			options.Key = &key
		}
	}
	if r.Key != "" {
		key, err := ledger.ParsePublicKey(r.Key)
		options.Key = &key
		return options, err
	}
	return options, nil
}

func (r *reader) readAcks() {
	r.acks = map[ackKey]*record.Ack{}
	for _, s := range r.sources {
		s.States(func(state *record.Record) {
			if state.Ack == nil {
				return
			}
			for _, seen := range state.Ack.Actions {
				r.acks[ackKey{s.host, seen}] = state.Ack
			}
		})
	}
}

// resolveSession makes the filter's session exact, where it can stand for only one.
func (r *reader) resolveSession() error {
	f := &r.Filter
	if f.Session == "" {
		return nil
	}
	all := *f
	all.Session = ""
	known := r.known(&all)
	isWhole := slices.ContainsFunc(known, func(s knownSession) bool { return s.id == f.Session })
	if f.Session == LastSession && !isWhole {
		return r.resolveLast(known)
	}
	known = slices.DeleteFunc(known, func(s knownSession) bool { return !f.admitsSession(s.id) })
	if len(known) == 1 && f.UID == nil { // else it could tell one user of another's session
		f.Session, f.exact = known[0].id, true
	}
	return nil
}

func (r *reader) resolveLast(known []knownSession) error {
	for _, candidate := range known {
		f, found := r.Filter, false
		f.Session, f.exact = candidate.id, true
		err := r.scan(&f, func(*source, located) { found = true })
		if err != nil || found && candidate.id != "" {
			r.Filter = f
			return err
		}
	}
	return nil
}

// A knownSession is what the catalogs say of a session without reading its actions.
type knownSession struct {
	host, id, project string
	times             catalog.Times
}

// known returns the sessions that the filter's session and times admit, the latest first.
func (r *reader) known(f *Filter) (sessions []knownSession) {
	place, asked := map[[2]string]int{}, map[string]bool{}
	times := f.times()
	r.eachSession(func(_ *source, part catalog.Session) {
		if f.admitsSession(part.ID) && (times == catalog.Always || part.Times.Overlaps(times)) {
			asked[part.ID] = true
		}
	})
	r.eachSession(func(s *source, part catalog.Session) {
		if !asked[part.ID] {
			return
		}
		i, seen := place[[2]string{s.host, part.ID}]
		if !seen {
			i, place[[2]string{s.host, part.ID}] = len(sessions), len(sessions)
			sessions = append(sessions, knownSession{host: s.host, id: part.ID, times: catalog.Never})
		}
		sessions[i].project = cmp.Or(sessions[i].project, part.Project)
		sessions[i].times = sessions[i].times.With(part.Times)
	})
	slices.Reverse(sessions) // of two that ended together, the later in the ledger
	slices.SortStableFunc(sessions, func(a, b knownSession) int { return cmp.Compare(b.times.To, a.times.To) })
	return sessions
}

// eachSession calls fn for each session in each segment.
func (r *reader) eachSession(fn func(*source, catalog.Session)) {
	for _, s := range r.sources {
		for _, segment := range s.Segments {
			for _, part := range segment.Sessions {
				fn(s, part)
			}
		}
	}
}

// span returns the time that a filter asks about.
func (r *reader) span(f *Filter) catalog.Times {
	asked := f.times()
	if !f.hasSession() {
		return asked
	}
	lived := catalog.Never
	for _, s := range r.known(f) {
		lived = lived.With(s.times)
	}
	if lived == catalog.Never { // what is missing could be why
		return asked
	}
	return catalog.Times{From: max(asked.From, lived.From), To: min(asked.To, lived.To)}
}
