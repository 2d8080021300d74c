package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"tracekit/claim/prose"
	"tracekit/report"
	"tracekit/transcript"
)

// claims prints the claims in one message.
func (s *scanner) claims(path, text string, _ bool) error {
	if len(text) > prose.MaxBytes {
		return fmt.Errorf("%s is larger than %d KiB, the limit for a message", path, prose.MaxBytes>>10)
	}
	if strings.Contains(text, "\x00") {
		return fmt.Errorf("%s has NUL bytes, so it is not text; unpack or convert it first", path)
	}
	for _, claim := range prose.Read(text).Claims {
		claim.Quote, claim.Subject = s.mask.String(claim.Quote), s.mask.String(claim.Subject)
		if !s.json {
			fmt.Fprintf(s.out, "%s: %s: %s\n", report.Text(path), claim.Kind, report.Text(claim.Quote))
			continue
		}
		line := struct {
			File string `json:"file"`
			transcript.Claim
		}{path, claim}
		if err := json.NewEncoder(s.out).Encode(line); err != nil {
			return err
		}
	}
	return nil
}
