package scan

import (
	"encoding/json"
	"fmt"
	"io"

	"tracekit/claim/prose"
	"tracekit/report"
	"tracekit/transcript"
)

// claims prints the claims in one message.
func (s *Scanner) claims(t *text) error {
	message, err := io.ReadAll(t)
	if err != nil {
		return err
	}
	if t.binary {
		return t.notText()
	}
	for _, claim := range prose.Read(string(message)).Claims {
		claim.Quote, claim.Subject = s.Mask.Sentence(claim.Quote), s.Mask.String(claim.Subject)
		if !s.JSON {
			fmt.Fprintf(s.Out, "%s: %s: %s\n", report.Text(t.path), claim.Kind, report.Text(claim.Quote))
			continue
		}
		line := struct {
			File string `json:"file"`
			transcript.Claim
		}{t.path, claim}
		if err := json.NewEncoder(s.Out).Encode(line); err != nil {
			return err
		}
	}
	return nil
}
