package query

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/sumdb/note"

	"tracekit/fleet/mirror"
	"tracekit/internal/catalog"
	"tracekit/internal/record"
	"tracekit/signer/ledger"
)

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
	for _, dir := range Ledgers(r.dir) {
		hosts = append(hosts, mirror.Host{Dir: dir})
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
			ack := state.Ack
			if ack == nil || ack.Personal && !r.Filter.admitsUser(ack.UID) {
				return
			}
			for _, seen := range ack.Actions {
				key := ackKey{s.host, seen}
				if earlier := r.acks[key]; earlier == nil || earlier.Personal || !ack.Personal {
					r.acks[key] = ack
				}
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
			r.Filter.latest = true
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
func (r *reader) known(f *Filter) []knownSession {
	times, most := f.times(), 0
	anyTime, inTimes := times == catalog.Always, map[string]bool{}
	asked := func(part catalog.Session) bool { return f.admitsSession(part.ID) && (anyTime || inTimes[part.ID]) }
	r.eachSession(func(_ *source, part catalog.Session) {
		if !anyTime && part.Times.Overlaps(times) {
			inTimes[part.ID] = true
		}
		if asked(part) {
			most++
		}
	})
	place, sessions := make(map[[2]string]int, most), make([]knownSession, 0, most)
	r.eachSession(func(s *source, part catalog.Session) {
		if !asked(part) {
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
	if f.latest { // what came after it in no session could be a later one
		lived.To = asked.To
	}
	return catalog.Times{From: max(asked.From, lived.From), To: min(asked.To, lived.To)}
}
