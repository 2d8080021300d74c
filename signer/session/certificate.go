package session

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"io"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"tracekit/signer/ledger"
)

// Format names the version of the certificates that this package handles.
const Format = "tracekit-certificate/1"

// chunkRecords is the number of records under one digest.
const chunkRecords = 1024

// A claim is a certificate's first line. The second signs it, and the rest are
// the session's records.
type claim struct {
	Type    string `json:"type"`
	Format  string `json:"format"`
	Session string `json:"session"`
	Records int    `json:"records"`

	Checkpoint string   `json:"checkpoint"`
	Key        string   `json:"key"`
	Handovers  []string `json:"handovers,omitempty"`

	// Chunks let a verifier with no fast hash, such as a web page, check the
	// records in a few calls. Tags then locate a bad record.
	Chunks []tlog.Hash  `json:"chunks"`
	Tags   []byte       `json:"tags"`
	Proof  ledger.Proof `json:"proof"`
}

type signature struct {
	Type string `json:"type"`
	Note string `json:"note"`
}

// statement returns what the key signs: that the claim's records are all that
// the session has, up to the claim's checkpoint.
func statement(claimLine []byte) string {
	return fmt.Sprintf("%s\n%s\n", Format, tlog.Hash(sha256.Sum256(claimLine)))
}

// A summary gathers the Records, Chunks and Tags of a claim.
type summary struct {
	claim
	chunk hash.Hash
}

func (s *summary) add(record []byte, leaf tlog.Hash) {
	if s.chunk == nil {
		s.chunk = sha256.New()
	}
	s.chunk.Write(record)
	s.chunk.Write([]byte{'\n'})
	s.Records++
	if s.Records%chunkRecords == 0 {
		s.endChunk()
	}
	s.Tags = append(s.Tags, leaf[:ledger.TagSize]...)
}

func (s *summary) endChunk() {
	if s.chunk != nil {
		s.Chunks, s.chunk = append(s.Chunks, tlog.Hash(s.chunk.Sum(nil))), nil
	}
}

// Export writes a certificate of one session, and returns its number of records.
// The parts are as for [ledger.Prove], and want every block that has one of the
// topics: the key vouches that no record is left out.
func Export(w io.Writer, key *ledger.PrivateKey, id string, topics Topics, parts []ledger.Part) (int, error) {
	tip, err := parts[len(parts)-1].Segment.Tip()
	if err != nil {
		return 0, err
	}
	if err := tip.Checkpoint.SignedBy(key.Public); err != nil {
		return 0, fmt.Errorf("the key that signed these records has been rotated away, or this is another ledger's: %w", err)
	}
	s := summary{claim: claim{
		Type: "certificate", Format: Format, Session: id,
		Checkpoint: string(tip.Checkpoint.Note), Key: key.Public.String(), Handovers: tip.Handovers,
	}}
	s.Proof, err = ledger.Prove(parts, topics.Has, func(r ledger.Record, leaf tlog.Hash) { s.add(r.Data, leaf) })
	if err != nil {
		return 0, err
	}
	s.endChunk()

	out := bufio.NewWriterSize(w, 64<<10)
	if err := writeClaim(out, &s.claim, key); err != nil {
		return 0, err
	}
	// The records are read again, so that memory does not grow with their text.
	if err := WriteRecords(out, topics, parts); err != nil {
		return 0, err
	}
	return s.Records, out.Flush()
}

// WriteRecords writes a session's records as they are stored, with no proof.
func WriteRecords(w io.Writer, topics Topics, parts []ledger.Part) error {
	var line []byte
	for _, part := range parts {
		err := part.Read(func(r ledger.Record) (err error) {
			if topics.Has(r.Topic) {
				line = append(append(line[:0], r.Data...), '\n')
				_, err = w.Write(line)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func writeClaim(w io.Writer, c *claim, key note.Signer) error {
	line, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if len(line) > maxClaim {
		return fmt.Errorf("the session's proof has %d bytes, and the limit is %d", len(line), maxClaim)
	}
	signed, err := note.Sign(&note.Note{Text: statement(line)}, key)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s\n%s\n", line, signatureLine(string(signed)))
	return err
}

func signatureLine(signed string) []byte {
	line, _ := json.Marshal(signature{"signature", signed}) // plain data
	return line
}
