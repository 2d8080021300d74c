package opencode

import (
	"fmt"

	"tracekit/internal/field"
	"tracekit/transcript"
)

// isExport reports whether a record is what `opencode export` prints: one
// session's info, and its messages with their parts.
func isExport(record transcript.Value) bool {
	return record.Get("info.id").IsString() && record.Get("messages").IsArray()
}

func (p *parser) export(doc transcript.Value) {
	id := p.noteSession(doc.Get("info"))
	for i, message := range doc.Get("messages").Array() {
		created := field.Time(message.Get("info.time.created"))
		for j, part := range message.Get("parts").Array() {
			// A part is known by its place, since exports are often stripped of ids.
			p.part(fmt.Sprintf("%d.%d", i+1, j+1), id, created, part)
		}
	}
}
