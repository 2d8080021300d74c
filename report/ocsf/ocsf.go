// Package ocsf writes effects and verdicts as events of the Open Cybersecurity
// Schema Framework, one JSON object to a line, for a SIEM.
//
// Effects become Process, File System and Network Activity. A GAP, a policy's
// finding and a loss of evidence each become a Detection Finding. What the
// schema has no field for is under "unmapped". Nothing is masked here: give a
// [Writer] what has been masked already.
package ocsf

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"time"
	"unicode/utf16"

	"tracekit/internal/recent"
	"tracekit/sensor"
)

// Version is the release of the schema that the events follow.
const Version = "1.8.0"

// maxRemembered bounds the processes and the findings that a Writer remembers.
const maxRemembered = 1 << 13

// A Source says where events come from.
type Source struct {
	// Host is the machine's name, for what does not name its own.
	Host string
	// Version is tracekit's.
	Version string
}

// A Writer prints events. Call Flush when done, and after each batch of a live stream.
type Writer struct {
	// Source may be changed between events.
	Source Source

	out      *bufio.Writer
	line     []byte
	headers  recent.Map[header, []byte]
	programs recent.Map[sensor.ProcessID, process]
	// findings holds a digest of each finding as it was last written.
	findings recent.Map[string, uint64]
}

// NewWriter returns a buffered Writer on w.
func NewWriter(w io.Writer, source Source) *Writer {
	return &Writer{Source: source, out: bufio.NewWriterSize(w, 64<<10)}
}

// Flush writes out what is buffered.
func (w *Writer) Flush() error { return w.out.Flush() }

func (w *Writer) newEvent(c class, a activity, at time.Time) *event {
	h := header{
		CategoryUID: c.uid / 1000, CategoryName: c.category,
		ClassUID: c.uid, ClassName: c.name,
		ActivityID: a.id, ActivityName: a.name,
		TypeUID:  c.uid*100 + a.id,
		severity: severities["informational"],
		Metadata: metadata{
			Version: Version, Profiles: [...]string{"host"},
			Product: product{Name: "tracekit", VendorName: "tracekit", Version: w.Source.Version},
		},
		Device: device{Name: cmp.Or(w.Source.Host, "unknown"), Hostname: w.Source.Host},
	}
	return &event{h, details{Time: at.UnixMilli()}}
}

// encode returns an event's text, which holds until the next call.
func (w *Writer) encode(e *event) ([]byte, error) {
	const maxHeaders = 64
	head, known := w.headers.Get(e.header)
	if !known {
		head, _ = json.Marshal(e.header) // plain data
		w.headers.Put(e.header, head, maxHeaders)
	}
	body, err := json.Marshal(&e.details)
	if err != nil {
		return nil, err
	}
	text := append(w.line[:0], body[:len(body)-1]...)
	if e.effect != nil {
		text = append(text, `,"unmapped":{"effect":`...)
		text = append(e.effect.AppendJSON(text), '}')
	}
	text = append(text, ',')
	w.line = append(text, head[1:]...)
	return w.line, nil
}

// write escapes whatever a terminal would act on, which JSON itself lets through.
func (w *Writer) write(e *event) error {
	text, err := w.encode(e)
	if err != nil {
		return err
	}
	plain := 0
	for plain < len(text) && text[plain] <= '~' {
		plain++
	}
	_, _ = w.out.Write(text[:plain]) // JSON has no control character as it stands
	for _, r := range string(text[plain:]) {
		if strconv.IsPrint(r) {
			_, _ = w.out.WriteRune(r) // the last write returns any error
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(w.out, `\u%04x`, unit)
		}
	}
	return w.out.WriteByte('\n')
}
