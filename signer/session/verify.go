package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/tlog"

	"tracekit/signer/ledger"
)

// maxClaim admits the claim of a session with tens of millions of records.
const maxClaim = 512 << 20

// A Result says whether a certificate is as it was signed.
type Result struct {
	Session string `json:"session"`
	Records int    `json:"records"`
	// Head is the checkpoint up to which the session is complete, but for any
	// of its records among the first Pruned.
	Head   ledger.Checkpoint `json:"checkpoint,omitzero"`
	Pruned int64             `json:"pruned"`
	// Fault is the first one, if there is any. Its Record is a ledger's index.
	Fault *ledger.Fault `json:"fault,omitempty"`
}

// Verify checks a certificate, plain or gzipped, against a key. The checks get
// every record, with no topic. An error means that it could not find out.
func Verify(r io.Reader, key ledger.PublicKey, checks ...ledger.Check) (Result, error) {
	var result Result
	err := result.verify(r, key, checks)
	if errors.As(err, &result.Fault) {
		err = nil
	}
	return result, err
}

func (result *Result) verify(r io.Reader, key ledger.PublicKey, checks []ledger.Check) error {
	lines, err := newLines(r)
	if err != nil {
		return err
	}
	c, head, err := readClaim(lines, key)
	if err != nil {
		return err
	}
	result.Session = c.Session
	var found summary
	var checked error
	proof := c.Proof.Checker()
	// One record too many shows an insertion, so there is no need to read more.
	for found.Records <= c.Records && lines.next(ledger.MaxRecord) {
		leaf := tlog.RecordHash(lines.Bytes())
		found.add(lines.Bytes(), leaf)
		index := proof.Add(leaf)
		for _, check := range checks {
			if checked == nil {
				checked = check.Record(ledger.Record{Index: index, Data: lines.Bytes()})
			}
		}
	}
	found.endChunk()
	if at, cause := ledger.Locate(c.Tags, found.Tags); cause != "" {
		return lines.fault(c.index(at), at+3, cause)
	}
	if lines.Err() != nil {
		return lines.fault(head.Size, lines.number, "")
	}
	if err := proof.Check(head); err != nil || !slices.Equal(c.Chunks, found.Chunks) || c.Records != found.Records {
		return &ledger.Fault{Record: c.index(0), Cause: "the records from here on are not those that were signed"}
	}
	result.Records, result.Head, result.Pruned = c.Records, head, c.Proof.Pruned
	for _, check := range checks {
		if checked == nil {
			checked = check.Done()
		}
	}
	return checked
}

// index returns the ledger's index of the nth record, or the one after the last.
func (c *claim) index(n int) (index int64) {
	left := int64(n)
	for _, place := range c.Proof.Ranges {
		index = place[1]
		if left < place[1]-place[0] {
			return place[0] + left
		}
		left -= place[1] - place[0]
	}
	return index
}

// readClaim reads the first two lines, and checks all their signatures.
func readClaim(lines *lines, trusted ledger.PublicKey) (c claim, head ledger.Checkpoint, err error) {
	limit := ledger.MaxRecord
	if start, _ := lines.reader.Peek(256); bytes.Contains(start, []byte(`"certificate"`)) {
		limit = maxClaim
	}
	lines.next(limit)
	line := bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))
	malformed := json.Unmarshal(line, &c) != nil || len(c.Tags)%ledger.TagSize != 0
	want := statement(line)
	var s signature
	if lines.next(ledger.MaxRecord) {
		_ = json.Unmarshal(lines.Bytes(), &s) // the line is compared below
	}
	switch {
	case errors.Is(lines.Err(), errTooLong):
		return c, head, lines.Err()
	case c.Type != "certificate" && s.Type != "signature" && lines.Err() == nil:
		return c, head, errors.New("not a certificate; tracekit export writes one")
	case !malformed && c.Format != Format && !strings.HasPrefix(s.Note, Format+"\n"):
		return c, head, fmt.Errorf("%q: %w", c.Format, ledger.ErrVersion)
	case malformed || !bytes.Equal(lines.Bytes(), signatureLine(s.Note)):
		return c, head, lines.fault(0, 1, "the certificate's first two lines are malformed")
	}
	key, err := ledger.ParsePublicKey(c.Key)
	if err == nil {
		if err = ledger.Trusted(trusted, key, c.Handovers); err != nil && key.Name() == trusted.Name() {
			err = fmt.Errorf("%w; if the ledger's key was rotated after this export, give the earlier key", err)
		}
	}
	if err == nil {
		var text string
		if text, err = key.Signed([]byte(s.Note)); err == nil && text != want {
			err = errors.New("the certificate's first line was changed")
		}
	}
	if err == nil {
		head, err = ledger.ParseCheckpoint([]byte(c.Checkpoint))
	}
	if err == nil {
		err = head.SignedBy(key)
	}
	if err != nil {
		return c, head, &ledger.Fault{Record: c.index(0), Line: 1, Cause: err.Error()}
	}
	return c, head, nil
}
