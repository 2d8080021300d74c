package session

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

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
	for found.Records <= c.Records && lines.next() {
		index := proof.Add(found.add(lines.Bytes()))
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
		if index = place[1]; left < place[1]-place[0] {
			return place[0] + left
		}
		left -= place[1] - place[0]
	}
	return index
}

// readClaim reads the first two lines, and checks all their signatures.
func readClaim(lines *lines, trusted ledger.PublicKey) (c claim, head ledger.Checkpoint, err error) {
	lines.next()
	line := bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))
	malformed := json.Unmarshal(line, &c) != nil || len(c.Tags)%ledger.TagSize != 0
	want := statement(line)
	var s signature
	if lines.next() {
		_ = json.Unmarshal(lines.Bytes(), &s) // the line is compared below
	}
	switch {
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

// lines reads a certificate. Line ends are not signed, so CRLF does no harm.
type lines struct {
	*bufio.Scanner
	number int
}

func newLines(r io.Reader) (*lines, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		r = unzipped
	}
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 64<<10), maxClaim)
	return &lines{Scanner: scanner}, nil
}

// next moves to the next line that is not blank.
func (l *lines) next() bool {
	for l.Scan() {
		if l.number++; len(l.Bytes()) > 0 {
			return true
		}
	}
	return false
}

// fault returns a fault, unless the real cause is that the file cannot be read.
func (l *lines) fault(record int64, line int, cause string) error {
	if unreadable := new(fs.PathError); errors.As(l.Err(), &unreadable) {
		return l.Err()
	} else if l.Err() != nil {
		cause = l.Err().Error()
	}
	return &ledger.Fault{Record: record, Line: line, Cause: cause}
}
