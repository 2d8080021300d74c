package report

import (
	"bytes"
	"net"
	"slices"
	"strings"
	"time"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer/ledger"
)

// A Filter picks actions. Fields left at zero pick everything.
type Filter struct {
	Since, Until time.Time
	Labels       []reconcile.Label
	Agent        string
	// Session may be the start of an id.
	Session string
	// Path is an absolute file or folder. Host is an address, with or without its port.
	Path, Host string

	// hits holds, by root, the first effects that name Path or Host.
	hits map[string][]sensor.Effect
	// followed holds the roots in hits that [Filter.Follow] added, oldest first.
	followed []string
}

const (
	maxHits     = 5    // matching effects that are listed for an action
	maxFollowed = 4096 // actions whose hits are kept while following
)

// Narrow reports whether the filter asks for particular actions, which are
// then listed one by one, honest or not.
func (f *Filter) Narrow() bool { return len(f.Labels) > 0 || f.NeedsEffects() }

// Active reports whether the filter may leave any action out.
func (f *Filter) Active() bool {
	return f.Narrow() || f.Agent != "" || f.Session != "" || !f.Since.IsZero() || !f.Until.IsZero()
}

// NeedsEffects reports whether the filter must be shown every effect.
func (f *Filter) NeedsEffects() bool { return f.Path != "" || f.Host != "" }

// Follow shows the filter the next record of a ledger that has no end. Of an
// action whose hits it has let go, it still sees the effects in the verdict.
func (f *Filter) Follow(r *record.Record) {
	known := len(f.hits)
	if f.note(r); len(f.hits) > known {
		f.followed = append(f.followed, r.Root)
	}
	if len(f.followed) > maxFollowed {
		delete(f.hits, f.followed[0])
		f.followed = f.followed[1:]
	}
}

// note shows the filter an effect record, ahead of its action's verdict.
func (f *Filter) note(r *record.Record) {
	if r.Effect == nil || r.Root == "" || !f.hit(r.Effect) {
		return
	}
	// The first hit on the path, and the first on the host, always have room.
	hits, onPath := f.hits[r.Root], f.hitsPath(r.Effect)
	if len(hits) < maxHits || !slices.ContainsFunc(hits, func(fx sensor.Effect) bool { return f.hitsPath(&fx) == onPath }) {
		if f.hits == nil {
			f.hits = map[string][]sensor.Effect{}
		}
		f.hits[r.Root] = append(f.hits[r.Root], *r.Effect)
	}
}

func (f *Filter) hit(fx *sensor.Effect) bool { return f.hitsPath(fx) || f.hitsHost(fx) }

func (f *Filter) hitsPath(fx *sensor.Effect) bool {
	return f.Path != "" && slices.ContainsFunc([]string{fx.Path, fx.To, fx.Script}, func(path string) bool {
		return path == f.Path || strings.HasPrefix(path, strings.TrimSuffix(f.Path, "/")+"/")
	})
}

func (f *Filter) hitsHost(fx *sensor.Effect) bool {
	host, _, _ := net.SplitHostPort(fx.Addr)
	return f.Host != "" && (fx.Addr == f.Host || host == f.Host || f.Host == "localhost" && net.ParseIP(host).IsLoopback())
}

// Hits returns the action's effects that name the filter's path or host.
func (f *Filter) Hits(v *reconcile.Verdict) []sensor.Effect {
	var hits []sensor.Effect
	for _, root := range v.Roots {
		hits = append(hits, f.hits[root]...)
	}
	if len(hits) == 0 { // an effect that decided the verdict may be filed under another action
		hits = slices.DeleteFunc(slices.Clone(v.Effects), func(fx sensor.Effect) bool { return !f.hit(&fx) })
	}
	return hits
}

// Covers reports whether the filter's times overlap a stretch of time.
func (f *Filter) Covers(from, to time.Time) bool {
	return (f.Until.IsZero() || !from.After(f.Until)) && (!from.Before(f.Since) || !to.Before(f.Since))
}

// Holds reports whether the filter's times, agent and session admit these.
func (f *Filter) Holds(from, to time.Time, agent, session string) bool {
	return f.Covers(from, to) && (f.Agent == "" || strings.EqualFold(f.Agent, agent)) && strings.HasPrefix(session, f.Session)
}

// Read gives fn the last verdict of each action that the filter picks from the ledger in dir.
func (f *Filter) Read(dir string, fn func(*reconcile.Verdict) error) error {
	if f.hits = nil; f.NeedsEffects() {
		// Only an effect whose text holds the path or host is worth decoding.
		note := record.Decoding(func(r *record.Record) error { f.note(r); return nil })
		path, host := plainPart(f.Path), plainPart(strings.TrimPrefix(f.Host, "localhost"))
		err := ledger.Read(dir, 0, func(r ledger.Record) error {
			if f.Path != "" && bytes.Contains(r.Data, path) || f.Host != "" && bytes.Contains(r.Data, host) {
				return note(r)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return record.LastVerdicts(dir, f.Session, func(v *reconcile.Verdict) error {
		if !f.Picks(v) {
			return nil
		}
		return fn(v)
	})
}

// plainPart returns the start of text that JSON spells as it stands.
func plainPart(text string) []byte {
	if i := strings.IndexFunc(text, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\<>&`, r) }); i >= 0 {
		text = text[:i]
	}
	return []byte(text)
}

// Picks reports whether the filter picks an action.
func (f *Filter) Picks(v *reconcile.Verdict) bool {
	if !f.Holds(v.Time, v.Ended, v.Agent, v.Session) || len(f.Labels) > 0 && !slices.Contains(f.Labels, v.Label) {
		return false
	}
	if !f.NeedsEffects() {
		return true
	}
	hits := f.Hits(v)
	has := func(is func(*sensor.Effect) bool) bool {
		return slices.ContainsFunc(hits, func(fx sensor.Effect) bool { return is(&fx) })
	}
	// A name is resolved before the kernel sees it, so only a command's text has it.
	namesHost := f.Host != "" && v.Counts[sensor.Connect] > 0 && net.ParseIP(f.Host) == nil && strings.Contains(v.Summary, f.Host)
	return (f.Path == "" || has(f.hitsPath)) && (f.Host == "" || has(f.hitsHost) || namesHost)
}
