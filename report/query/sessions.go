package query

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"tracekit/internal/catalog"
	"tracekit/reconcile"
	"tracekit/report"
)

// A sessionCount counts one session's actions.
type sessionCount struct {
	report.SessionInfo
	times catalog.Times
	// alarms has an entry for each cause.
	alarms map[string]alarmState
	// picked is set if the filter picks any of its actions, and shared if it has another user's.
	picked, shared bool
}

// An alarmState says whether any action with a cause is open, and whether any such has either label.
type alarmState struct{ open, gap, unevaluable bool }

func (c *sessionCount) add(a located, acknowledged bool) {
	c.times, c.UID, c.Agent = c.times.With(a.Times), a.UID, cmp.Or(a.Agent, c.Agent)
	if a.Call {
		c.Calls++
	}
	if !a.isAlarm() {
		return
	}
	key := a.ID
	if a.Cause != "" && len(a.Findings) == 0 {
		key = a.Cause
	}
	state := c.alarms[key]
	if !acknowledged {
		state.open, state.gap = true, state.gap || a.Reason.Label() == reconcile.Gap
		state.unevaluable = state.unevaluable || a.Reason.Label() == reconcile.Unevaluable
	}
	c.alarms[key] = state
}

func (c *sessionCount) info() report.SessionInfo {
	info := c.SessionInfo
	info.Started, info.Ended = time.UnixMicro(c.times.From).UTC(), time.UnixMicro(c.times.To).UTC()
	if c.shared {
		info.Project = ""
	}
	for _, state := range c.alarms {
		info.Alarms++
		if state.open {
			info.Open++
		}
		if state.gap {
			info.Gaps++
		}
		if state.unevaluable {
			info.Unevaluable++
		}
	}
	return info
}

// sessionList returns the whole of each session that the filter picks from, the latest first.
func (r *reader) sessionList(f *Filter) ([]report.SessionInfo, error) {
	counts, times := map[[2]string]*sessionCount{}, catalog.Never
	for _, s := range r.known(f) {
		info := report.SessionInfo{Host: s.host, Session: s.id, Project: s.project}
		counts[[2]string{s.host, s.id}] = &sessionCount{
			SessionInfo: info, times: catalog.Never, alarms: map[string]alarmState{},
		}
		if s.id != "" || f.exact {
			times = times.With(s.times)
		}
	}
	if !f.hasSession() { // the actions in no session count only within the time asked about
		times = times.With(f.times())
	}
	for _, s := range r.sources {
		err := s.lastEditions(times, nil, func(a located) {
			c := counts[[2]string{s.host, a.Session}]
			switch {
			case c == nil || a.Session == "" && !a.Times.Overlaps(f.times()):
			case !f.admitsUser(a.UID):
				c.shared = true
			default:
				c.add(a, r.acks[ackKey{s.host, a.asSeen()}] != nil)
				c.picked = c.picked || f.picks(a.Action) && !f.needsEffects()
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if f.needsEffects() {
		err := r.scan(f, func(s *source, a located) {
			if c := counts[[2]string{s.host, a.Session}]; c != nil {
				c.picked = true
			}
		})
		if err != nil {
			return nil, err
		}
	}
	var list []report.SessionInfo
	for _, c := range counts {
		if c.picked {
			list = append(list, c.info())
		}
	}
	slices.SortFunc(list, func(a, b report.SessionInfo) int {
		return cmp.Or(b.Ended.Compare(a.Ended), cmp.Compare(a.Host, b.Host), cmp.Compare(a.Session, b.Session))
	})
	return list, nil
}

func (r *reader) sessions(w io.Writer) (result Result, err error) {
	f := &r.Filter
	list, err := r.sessionList(f)
	if err != nil {
		return result, err
	}
	if result, err = r.lacking(); err != nil {
		return result, err
	}
	unevaluable := 0
	for _, info := range list {
		unevaluable += info.Unevaluable
		if info.Session == "" && info.Open > 0 {
			notice := fmt.Sprintf("Open alarms in no session: %d. See tracekit report --new.", info.Open)
			result.Notices = append(result.Notices, notice)
		}
	}
	if unevaluable > 0 {
		notice := fmt.Sprintf("Open alarms that could not be checked: %d. See tracekit report --new.", unevaluable)
		result.Status, result.Notices = report.StatusUnchecked, append(result.Notices, notice)
	}
	list = slices.DeleteFunc(list, func(s report.SessionInfo) bool { return s.Session == "" || f.New && s.Open == 0 })
	if r.Format != JSON {
		return result, report.PrintSessions(w, list, r.Style)
	}
	encoder := json.NewEncoder(w)
	for _, info := range list {
		if err := encoder.Encode(info); err != nil {
			return result, err
		}
	}
	return result, nil
}

// listed returns the status of a command that lists or counts, and gives no verdict of its own, from the
// number of stretches and actions that lack evidence.
func listed(lacking int) report.Status {
	if lacking > 0 {
		return report.StatusUnchecked
	}
	return report.StatusClean
}
