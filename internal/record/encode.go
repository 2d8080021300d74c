package record

import (
	"bytes"
	"encoding/json"
	"fmt"

	"tracekit/reconcile"
)

// VerdictPrefix begins each verdict's record, which ends with one more brace than the verdict.
const VerdictPrefix = `{"type":"verdict","verdict":`

const effectPrefix = `{"type":"effect",`

// AppendVerdict appends a verdict as one JSON object. It writes the effects
// itself, because encoding/json would parse each of them again.
func AppendVerdict(b []byte, v *reconcile.Verdict) ([]byte, error) {
	b, err := appendJSON(b, struct {
		*reconcile.Verdict
		Effects *struct{} `json:"effects,omitempty"`
	}{Verdict: v})
	if err != nil {
		return b, err
	}
	b = append(b[:len(b)-1], `,"effects":[`...)
	for i := range v.Effects {
		if i > 0 {
			b = append(b, ',')
		}
		b = v.Effects[i].AppendJSON(b)
	}
	return append(b, "]}"...), nil
}

// appendRecord appends {"type":TYPE,TYPE:value}. A type is a plain word.
func appendRecord(b []byte, typ string, value any) ([]byte, error) {
	for _, part := range [...]string{`{"type":"`, typ, `","`, typ, `":`} {
		b = append(b, part...)
	}
	line, err := appendJSON(b, value)
	return append(line, '}'), err
}

func appendJSON(b []byte, value any) ([]byte, error) {
	out := bytes.NewBuffer(b)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return b, fmt.Errorf("encode a record: %w", err)
	}
	return out.Bytes()[:out.Len()-1], nil
}
