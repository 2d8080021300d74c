package query

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"tracekit/internal/catalog"
	"tracekit/report"
	"tracekit/report/page"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// An excerpt locates one session's records in one ledger.
type excerpt struct {
	source *source
	id     string
	topics session.Topics
	// parts has one for each segment.
	parts []ledger.Part
}

func hasRecords(part ledger.Part) bool { return part.Blocks != nil }

// excerpt finds a session's records, or returns nil if the ledger has none.
func (s *source) excerpt(id string) (*excerpt, error) {
	own, times := session.Topic(id), catalog.Never
	x := &excerpt{source: s, id: id, topics: session.Topics{}}
	for _, segment := range s.Segments {
		i := slices.IndexFunc(segment.Sessions, func(part catalog.Session) bool { return session.Topic(part.ID) == own })
		if i < 0 {
			continue
		}
		times = times.With(segment.Sessions[i].Times)
		part, err := s.Find(segment, []catalog.Key{catalog.TopicKey(own)})
		if err != nil {
			return nil, err
		}
		err = part.Read(func(r ledger.Record) error {
			if r.Topic != own {
				return nil
			}
			return x.topics.Learn(r)
		})
		if err != nil {
			return nil, err
		}
	}
	if len(x.topics) == 0 {
		return nil, nil
	}
	var err error
	x.parts, err = s.FindTopics(x.topics, times)
	return x, err
}

// soundStretch returns the segments from lo up to hi that can be proved together:
// the sound ones around the last that has records of the session.
func (x *excerpt) soundStretch() (lo, hi int, found bool) {
	s := x.source
	for i, part := range slices.Backward(x.parts) {
		if !hasRecords(part) || !s.Sound[i] {
			continue
		}
		lo, hi = i, i+1
		for lo > 0 && s.Continued(lo-1) {
			lo--
		}
		for s.Continued(hi - 1) {
			hi++
		}
		return lo, hi, true
	}
	return 0, 0, false
}

// A Certificate says what [Export] wrote.
type Certificate struct {
	Records int
	// Key is the file of the public key that verifies it.
	Key string
	Result
}

// Export writes a session's certificate. The id may be the start of one, or
// [LastSession]. With alone it reads no other ledger beside dir. Of a damaged
// ledger it certifies the sound part, and says so.
func Export(w io.Writer, dir, id string, alone bool) (c Certificate, err error) {
	err = withReader(w, dir, Request{Filter: Filter{Session: id}}, func(r *reader, w io.Writer) error {
		if alone {
			defer func(all []*source) { r.sources = all }(r.sources)
			r.sources = r.sources[:1]
		}
		c, err = r.export(w)
		return err
	})
	return c, err
}

func (r *reader) export(w io.Writer) (c Certificate, err error) {
	var x *excerpt
	for _, s := range r.sources {
		found, err := s.excerpt(r.Filter.Session)
		switch {
		case err != nil:
			return c, err
		case found != nil && x != nil:
			c.Status = report.StatusUnchecked
			c.Notices = append(c.Notices, fmt.Sprintf("The session has more records in %s: export them with --ledger.", s.Dir))
		case found != nil:
			x = found
		}
	}
	if x == nil {
		return unproved(r.sources, r.noSession())
	}
	lo, hi, found := x.soundStretch()
	s := x.source
	if !found {
		return unproved([]*source{s}, nil)
	}
	for _, d := range s.Damage {
		c.Notices = append(c.Notices, "The ledger is damaged, and the certificate covers only a sound part: "+d.String())
		if d.End == 0 || d.End > s.Segments[lo].Stamp.First || slices.ContainsFunc(x.parts[:lo], hasRecords) {
			c.Status = report.StatusUnchecked
		}
	}
	if err := r.noteLosses(&c.Result, s, x.id); err != nil {
		return c, err
	}
	key, err := ledger.ReadPrivateKey(s.Dir)
	if err != nil {
		return c, fmt.Errorf("a certificate needs the ledger's private key: %w", err)
	}
	c.Key = filepath.Join(s.Dir, ledger.PublicKeyFile)
	c.Records, err = session.Export(w, key, x.id, x.topics, x.parts[lo:hi])
	return c, err
}

// unproved is the result for a session that has no sound record. Unless damage explains that, it fails with err.
func unproved(sources []*source, err error) (c Certificate, _ error) {
	for _, s := range sources {
		for _, d := range s.Damage {
			c.Notices = append(c.Notices, "the ledger does not verify: "+d.String())
		}
	}
	if len(c.Notices) == 0 {
		return c, err
	}
	if err != nil {
		c.Notices = append(c.Notices, err.Error())
	}
	c.Status = report.StatusGap
	return c, nil
}

// noteLosses tells of what may have happened in a session, and is in no record.
func (r *reader) noteLosses(result *Result, s *source, id string) error {
	var coverage report.Summary
	f := Filter{Session: id, exact: true}
	err := r.cover(&coverage, s, &f, r.span(&f))
	for _, u := range coverage.Unchecked() {
		if u.Kind == report.Lost || u.Kind == report.Unfinished && !u.UnderWay {
			result.Status, result.Notices = report.StatusUnchecked, append(result.Notices, u.String())
		}
	}
	return err
}

func (r *reader) noSession() error {
	var ids []string
	for _, s := range r.known(new(Filter)) {
		if s.id != "" {
			ids = append(ids, s.id)
		}
	}
	latest := slices.Clone(ids[:min(len(ids), 5)])
	slices.Reverse(latest)
	return fmt.Errorf("--session must name one of the ledger's %d sessions; the latest are %q", len(ids), latest)
}

// write writes a certificate if all the records can be certified here, and else the bare records.
func (x *excerpt) write(w io.Writer) (certified bool, err error) {
	lo, hi, found := x.soundStretch()
	whole := found && !slices.ContainsFunc(slices.Concat(x.parts[:lo], x.parts[hi:]), hasRecords)
	key, noKey := ledger.ReadPrivateKey(x.source.Dir)
	if !whole || noKey != nil || hi < len(x.parts) {
		return false, session.WriteRecords(w, x.topics, x.parts)
	}
	_, err = session.Export(w, key, x.id, x.topics, x.parts[lo:hi])
	return true, err
}

// Page writes the web page of a whole ledger, with scenes that make it a tour.
func Page(w io.Writer, dir string, scenes []page.Scene) error {
	return withReader(w, dir, Request{}, func(r *reader, w io.Writer) error {
		found, err := r.find(r.sources, &r.Filter, nil)
		if err != nil {
			return err
		}
		return r.printPage(w, found, scenes)
	})
}

var errSharedSession = errors.New("another user's actions are in one of these sessions, so only root can make its page")

func (r *reader) printPage(w io.Writer, found *findings, scenes []page.Scene) error {
	web := page.Page{Answer: found.Answer(), Scenes: scenes}
	// In order of time, neighbours are in the same blocks, which are then read once.
	for _, known := range slices.Backward(r.known(new(Filter))) {
		host, id := known.host, known.id
		if !found.sessions[[2]string{host, id}] {
			continue
		}
		shared, err := r.sharedWithOthers(id)
		switch {
		case err != nil:
			return err
		case shared && id == "":
			continue // the answer still counts these actions
		case shared:
			return errSharedSession
		}
		screen, err := r.screen(host, id)
		if err != nil {
			return err
		}
		for _, s := range r.on(host) {
			x, err := s.excerpt(id)
			if x != nil && err == nil {
				err = web.AddSession(host, screen, x.write)
				screen = nil // it is of all the session's ledgers
			}
			if err != nil {
				return err
			}
		}
	}
	return web.Write(w)
}

// sharedWithOthers reports whether a session has actions of a user whom the filter leaves out.
func (r *reader) sharedWithOthers(id string) (shared bool, err error) {
	if r.Filter.UID == nil {
		return false, nil
	}
	err = r.scan(&Filter{Session: id, exact: true}, func(_ *source, a located) {
		shared = shared || !r.Filter.admitsUser(a.UID)
	})
	return shared, err
}

// on returns the ledgers of one host.
func (r *reader) on(host string) []*source {
	return slices.DeleteFunc(slices.Clone(r.sources), func(s *source) bool { return s.host != host })
}
