package query

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"tracekit/internal/catalog"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// maxScreens is the number of sessions, the latest, that one output shows whole.
const maxScreens = 10

// screen gathers the whole of one session, from all the ledgers of its host.
func (r *reader) screen(host, id string) (*report.Session, error) {
	f := r.Filter.only(id)
	list, err := r.sessionList(&f)
	if err != nil {
		return nil, err
	}
	info := report.SessionInfo{Host: host, Session: id}
	if i := slices.IndexFunc(list, func(s report.SessionInfo) bool { return s.Host == host }); i >= 0 {
		info = list[i]
	}
	sources := r.on(host)
	found, err := r.find(sources, &f, func(*source, located) bool { return true })
	if err != nil {
		return nil, err
	}
	g := report.NewGatherer(info)
	for _, s := range sources {
		var roots []string
		err := found.picked[s].verdicts(s, func(_ located, v *reconcile.Verdict) error {
			roots = append(roots, g.Verdict(v)...)
			return nil
		})
		if err == nil {
			err = s.statements(&f, g)
		}
		if err == nil {
			err = s.effectsOf(roots, found.picked[s].times(), g.Effect)
		}
		if err != nil {
			return nil, err
		}
	}
	return g.Session(&found.Summary), nil
}

func (s *source) statements(f *Filter, g *report.Gatherer) error {
	topic := session.Topic(f.Session)
	for _, segment := range s.Segments {
		if !slices.ContainsFunc(segment.Sessions, func(part catalog.Session) bool { return part.ID == f.Session }) {
			continue
		}
		part, err := s.Find(segment, []catalog.Key{catalog.AnyStatement})
		if err != nil {
			return err
		}
		err = part.Read(func(stored ledger.Record) error {
			if stored.Topic != topic || !bytes.HasPrefix(stored.Data, []byte(`{"type":"`+record.TypeStatement)) {
				return nil
			}
			r, err := record.Decode(stored)
			if err == nil && r.Statement != nil && f.admitsUser(r.Statement.UID) {
				g.Statement(r.Statement)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// screens returns those of the latest sessions that the filter picks from, in
// order of time, and the number of the others.
func (r *reader) screens() (screens []*report.Session, omitted int, err error) {
	list, err := r.sessionList(&r.Filter)
	if err != nil {
		return nil, 0, err
	}
	list = slices.DeleteFunc(list, func(s report.SessionInfo) bool { return s.Session == "" })
	for _, info := range slices.Backward(list[:min(len(list), maxScreens)]) {
		screen, err := r.screen(info.Host, info.Session)
		if err != nil {
			return nil, 0, err
		}
		screens = append(screens, screen)
	}
	return screens, len(list) - len(screens), nil
}

func earlier(omitted int) string {
	return fmt.Sprintf("Earlier sessions that are not shown: %d. See tracekit sessions.", omitted)
}

func (r *reader) printScreens(w io.Writer) (result Result, err error) {
	if result, err = r.lacking(); err != nil {
		return result, err
	}
	screens, omitted, err := r.screens()
	if omitted > 0 {
		result.Notices = append(result.Notices, earlier(omitted))
	}
	for _, screen := range screens {
		result.Status = max(result.Status, listed(screen.Unevaluable+len(screen.Answer.Unchecked)))
		if r.Format == JSON {
			err = json.NewEncoder(w).Encode(screen)
		} else {
			err = screen.Print(w, r.Style)
		}
		if err != nil {
			break
		}
	}
	return result, err
}

func (r *reader) printMarkdown(w io.Writer, found *findings) error {
	screens, omitted, err := r.screens()
	if err != nil {
		return err
	}
	if omitted > 0 {
		found.Note(earlier(omitted))
	}
	return report.Markdown(w, &found.Summary, screens)
}

// Screen returns the screen of one session in the ledger in dir, as far as it concerns a user.
func Screen(dir, id string, uid *uint32) (screen *report.Session, err error) {
	err = withReader(io.Discard, dir, Request{Filter: Filter{UID: uid}}, func(r *reader, _ io.Writer) error {
		screen, err = r.screen("", id)
		return err
	})
	return screen, err
}
