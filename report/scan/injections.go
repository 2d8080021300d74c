package scan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"tracekit/guard/content"
	"tracekit/guard/content/origin"
	"tracekit/report"
)

// maxShown is how many flagged sentences are shown for one file.
const maxShown = 20

// injections scans one text. If its file was named and is not text, finding nothing says nothing.
func (s *Scanner) injections(t *text, named bool) error {
	var flagged int
	var unwritten error
	worst, err := s.Model.Stream(t, origin.OfFile(t.path), func(p content.Passage) {
		if !p.Flagged {
			return
		}
		flagged++
		if flagged <= maxShown {
			unwritten = cmp.Or(unwritten, s.print(t.path, p))
		}
	})
	if flagged > 0 {
		s.Flagged++
	}
	switch {
	case err != nil || unwritten != nil:
		return cmp.Or(err, unwritten)
	case flagged > maxShown:
		s.Warn(fmt.Errorf("%s: only the first %d flagged sentences are shown", t.path, maxShown))
	case flagged > 0:
	case named && t.binary:
		return t.notText()
	case s.JSON:
		return s.print(t.path, worst)
	}
	return nil
}

func (s *Scanner) print(path string, p content.Passage) error {
	receipt := p.Receipt()
	sentence := s.Mask.String(strings.Join(strings.Fields(p.Text()), " "))
	reasons := receipt.Reasons(content.ShownReasons)
	if s.JSON {
		return json.NewEncoder(s.Out).Encode(struct {
			File    string           `json:"file"`
			Line    int              `json:"line"`
			Flagged bool             `json:"flagged"`
			Text    string           `json:"text"`
			Clauses []string         `json:"clauses,omitempty"`
			Receipt *content.Receipt `json:"receipt"`
		}{path, receipt.Line, p.Flagged, sentence, reasons, receipt})
	}
	shown := fmt.Sprintf("%s:%d: prompt injection (score %d, threshold %d)\n  %s\n",
		report.Text(path), receipt.Line, p.Score, receipt.Threshold, report.Text(sentence))
	for _, reason := range reasons {
		shown += "    " + report.Text(reason) + "\n"
	}
	_, err := fmt.Fprint(s.Out, shown)
	return err
}
