package ocsf

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"strings"

	"tracekit/reconcile"
	"tracekit/sensor"
)

var (
	created = activity{1, "Create"}
	updated = activity{2, "Update"}
	seed    = maphash.MakeSeed()
)

// Verdict writes a Detection Finding for a GAP, and one for each of a verdict's
// findings. A later edition of the verdict updates those that it changes.
func (w *Writer) Verdict(v *reconcile.Verdict) error {
	if v.Label == reconcile.Gap {
		gap := finding{
			UID: v.ID, Title: "GAP " + string(v.Reason) + ": " + v.Summary, Desc: v.Rule,
			Types: []string{"GAP"}, Analytic: analytic{string(v.Reason), byBehaviour},
		}
		if err := w.finding(v, gap, "high", true); err != nil {
			return err
		}
	}
	repeats := map[string]int{}
	for _, f := range v.Findings {
		repeats[f.Rule]++
		risk := finding{
			UID: fmt.Sprintf("%s/%s/%d", v.ID, f.Rule, repeats[f.Rule]), Title: f.Message,
			Desc: strings.Join(f.Clauses, "; "), Types: []string{"Policy"}, Analytic: analytic{f.Rule, byRule},
		}
		if err := w.finding(v, risk, f.Severity, f.Fails); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) finding(v *reconcile.Verdict, f finding, level string, alert bool) error {
	key := v.Host + " " + f.UID
	edition := maphash.String(seed, fmt.Sprint(f, v.Reason, v.Notes))
	before, known := w.findings.Get(key)
	if known && before == edition {
		return nil
	}
	w.findings.Put(key, edition, maxRemembered)
	change := created
	if known {
		change = updated
	}
	e := w.newEvent(detectionFinding, change, v.Time)
	e.FindingInfo, e.Message, e.IsAlert = &f, v.Summary, alert
	e.severity = cmp.Or(severities[level], e.severity)
	e.Metadata.CorrelationUID = cmp.Or(v.Cause, v.ID)
	if v.Host != "" {
		e.Device = device{Name: v.Host, Hostname: v.Host}
	}
	e.Actor = &actor{AppName: v.Agent, User: newUser(v.UID)}
	if v.Session != "" {
		e.Actor.Session = &named{v.Session}
	}
	for i := range v.Effects {
		effect := &v.Effects[i]
		e.Evidences = append(e.Evidences, evidence{effect.Kind.String(), w.objectsOf(effect), effect})
	}
	e.Unmapped = &unmapped{
		Verdict: v.ID, Label: v.Label, Reason: v.Reason, Call: v.Call, Tool: v.Tool,
		Said: v.Said, Did: v.Did, Notes: v.Notes,
	}
	return w.write(e)
}

// loss tells a SIEM that the activity around it is not complete.
func (w *Writer) loss(effect *sensor.Effect) error {
	detail := cmp.Or(effect.Loss, &sensor.LossDetail{Cause: "unknown"})
	e := w.newEvent(detectionFinding, created, effect.Time)
	e.severity, e.Count, e.effect = severities["medium"], effect.Count, effect
	e.Message = "Evidence was lost: " + detail.Cause
	e.FindingInfo = &finding{
		UID:   fmt.Sprintf("loss/%d/%s/%d", effect.Time.UnixNano(), effect.Process, detail.Kinds),
		Title: e.Message, Types: []string{"Loss"}, Analytic: analytic{"events-lost", byBehaviour},
	}
	return w.write(e)
}
