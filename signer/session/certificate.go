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

func (s *summary) add(record []byte) (leaf tlog.Hash) {
	if s.chunk == nil {
		s.chunk = sha256.New()
	}
	s.chunk.Write(record)
	s.chunk.Write([]byte{'\n'})
	if s.Records++; s.Records%chunkRecords == 0 {
		s.endChunk()
	}
	leaf = tlog.RecordHash(record)
	s.Tags = append(s.Tags, leaf[:ledger.TagSize]...)
	return leaf
}

func (s *summary) endChunk() {
	if s.chunk != nil {
		s.Chunks, s.chunk = append(s.Chunks, tlog.Hash(s.chunk.Sum(nil))), nil
	}
}

// Export writes a certificate of one session, and returns its number of
// records. It needs the ledger's private key, to vouch that none is left out.
// It trusts the ledger's indexes, which [ledger.Verify] checks.
func Export(w io.Writer, dir, id string) (records int, err error) {
	tip, err := ledger.ReadTip(dir)
	if err != nil {
		return 0, err
	}
	found, err := find(dir, id, tip.Checkpoint.Size)
	if err != nil {
		return 0, err
	}
	key, err := ledger.ReadPrivateKey(dir)
	if err == nil {
		err = tip.Checkpoint.SignedBy(key.Public)
	}
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrNoKey, err)
	}
	s := summary{claim: claim{
		Type: "certificate", Format: Format, Session: id,
		Checkpoint: string(tip.Checkpoint.Note), Key: key.Public.String(), Handovers: tip.Handovers,
	}}
	s.Proof, err = ledger.Prove(dir, tip.Checkpoint, found.has, func(r ledger.Record) error {
		s.add(r.Data)
		return nil
	})
	if err != nil {
		return 0, err
	}
	s.endChunk()

	out := bufio.NewWriterSize(w, 64<<10)
	if err := writeClaim(out, &s.claim, key); err != nil {
		return 0, err
	}
	// The records are read again, so that memory does not grow with their text.
	err = ledger.Select(dir, found.has, func(r ledger.Record) error {
		if r.Index >= tip.Checkpoint.Size {
			return nil
		}
		records++
		_, _ = out.Write(r.Data)
		return out.WriteByte('\n')
	})
	if err == nil && records != s.Records {
		err = fmt.Errorf("%s was pruned during the export", dir)
	}
	if err != nil {
		return 0, err
	}
	return records, out.Flush()
}

func writeClaim(w io.Writer, c *claim, key note.Signer) error {
	line, err := json.Marshal(c)
	if err != nil {
		return err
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
