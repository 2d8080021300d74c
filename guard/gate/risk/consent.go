package risk

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"tracekit/guard/gate/decision"
)

// Approve notes that the person has allowed an act, so that it is not asked about again.
// That is kept in memory only: a file of the user's is one that the agent could write.
func (h *History) Approve(act decision.Act) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if act != "" && !slices.Contains(h.approved, act) {
		h.approved = appendCapped(h.approved, act, maxNotes)
	}
}

func (h *History) approves(act decision.Act) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Contains(h.approved, act)
}

// findOnce is find for an act whose repeats need no second question, as long as
// they have the same object. An object that is empty or not known is always new.
func (s *scorer) findOnce(object string, axis decision.Axis, score float64, format string, args ...any) {
	f := finding{Axis: axis, Score: score, Reason: fmt.Sprintf(format, args...)}
	if object != "" && !strings.Contains(s.login+object, unknown) {
		digest := sha256.Sum256(fmt.Appendf(nil, "%q", []string{format, s.login, object}))
		f.act = decision.Act(digest[:])
	}
	if s.history.approves(f.act) {
		f = finding{Axis: axis, Score: riskLow, Reason: f.Reason + ", as the person has allowed"}
	}
	s.findings.add(f)
}

// commandLine is the object of an act that only its whole command describes.
func (s *scorer) commandLine(c call) string {
	return fmt.Sprintf("%q", append([]string{s.cwd, c.name}, texts(c.args)...))
}
