package prose

// A context is what the headings and leading lines above a sentence say of it.
type context struct {
	// introduced is set right below the line that gave the context: in its list, table or code.
	introduced bool
	// planned text is a plan, advice, or what was not done. reviewed text describes what is there.
	planned, reviewed bool
	// changes says that the files which head its items were changed.
	changes bool
	// runs says that the commands which head its items were run, and passed that they succeeded.
	runs, passed bool
	// ran is set below "I ran these:", which leaves no doubt of it.
	ran bool
	// remote text is about CI.
	remote bool
	// past text is about another time than now, as that under "Before" is.
	past bool
}

// under returns the context of what a heading, a leading line or a list item introduces.
func (c context) under(s *sentence) context {
	start := 0
	for i := range len(s.tokens) - 1 {
		if t := &s.tokens[i]; t.has(semicolon) || t.word == "but" {
			start = i + 1
		}
	}
	var stated, unreal class
	for i := start; i < len(s.tokens); i++ {
		t := s.at(i)
		switch {
		case t.has(file | code):
		case t.unreal || t.has(turnsMood) && s.hedges(i) && !t.has(actor):
			unreal |= t.class | modal
		default:
			stated |= t.class
		}
	}
	if len(s.tokens) <= 3 && s.at(0).is("commands", "checks", "tests") && s.at(1).is("run") {
		stated |= headsRuns
	}
	short := len(s.tokens)-start <= 8
	done := stated.has(changed | verified | passes)
	c.introduced = true
	c.ran = s.at(start).has(self) && s.at(start+1).is("ran") && s.at(start+2).has(determiner|colon)
	c.remote = c.remote || s.all.has(remote) && s.isRemote(len(s.tokens)-1) && !stated.has(changed)
	c.past = c.past || s.at(0).is("before", "baseline") && short && !done && !s.all.has(self|and|headsRuns)
	hedged := unreal != 0 && (!done || unreal.has(imperative|ran|headsRuns))
	plans := stated.has(headsPlan) && short && !done && !stated.has(headsRuns) ||
		len(s.tokens) == 2 && s.at(1).is("plan")
	// A line that tells of a deed ends a plan.
	c.planned = c.planned && (hedged || !isPastTense(s.at(0)) || len(s.tokens) < 4)
	switch {
	case hedged, plans:
		return context{introduced: true, planned: true, remote: c.remote}
	case stated.has(fails) && stated.has(anyCheck|generic|headsRuns):
		c.passed, c.changes = false, false
	case stated.has(passes|verified) || stated.has(clean) && stated.has(anyCheck|generic):
		c.runs, c.passed, c.changes = true, true, false
	case stated.has(headsRuns) && !stated.has(changed):
		c.runs, c.changes = true, false
	case stated.has(changed), stated.has(headsChanges) && !stated.has(headsReview):
		c.changes, c.runs, c.passed = !c.planned && (!c.reviewed || done), false, false
		c.reviewed = c.reviewed && !done
	case stated.has(headsReview) && short:
		c.reviewed, c.changes = true, false
	}
	return c
}

// underHeader returns the context of a table's rows.
func (c context) underHeader(header *sentence) context {
	c.introduced = true
	c.runs = c.runs || header.contains("result", "status", "outcome") && header.contains("check", "command", "gate")
	c.changes = c.changes || header.contains("change", "changes") && !c.reviewed && !c.planned
	if header.contains("severity", "issue", "finding", "problem") && !header.all.has(headsChanges) {
		c.reviewed, c.changes = true, false
	}
	return c
}

// isFinding reports whether a sentence opens with a severity, as a reviewer's findings do.
func (s *sentence) isFinding() bool {
	i := s.skip(0, 1, number|stop)
	return s.at(i+1).has(colon|file) && s.at(i).is("critical", "high", "medium", "low", "p0", "p1", "p2", "p3")
}

// denies reports whether the context says that its items are not facts.
func (c context) denies() bool { return c.planned && c.introduced }
