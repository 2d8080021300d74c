package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// A Checkpoint is a C2SP tlog-checkpoint: the signer's statement that the
// first Size records have the tree hash Root.
type Checkpoint struct {
	Origin string    `json:"origin"`
	Size   int64     `json:"size"`
	Root   tlog.Hash `json:"root"`
	Time   time.Time `json:"time"`
	// Batch numbers a ledger's checkpoints, from one.
	Batch int64 `json:"batch"`
	// Embedded is set when the key was held by the process that made the
	// records, not by a service of its own.
	Embedded bool `json:"embedded"`
	// Note is the signed text, which is what to keep elsewhere.
	Note []byte `json:"-"`

	// manifest is the hash of the manifest of the batch that ends here.
	manifest tlog.Hash
	// from and to are the public keys of a handover. Both sign it.
	from, to string
}

const timeLayout = "2006-01-02T15:04:05.000Z"

// Text returns the part of the note that is signed.
func (c Checkpoint) Text() string {
	signer := "service"
	if c.Embedded {
		signer = "embedded"
	}
	text := fmt.Sprintf("%s\n%d\n%s\ntime %s\nsigner %s\nbatch %d %s\n",
		c.Origin, c.Size, c.Root, c.Time.UTC().Format(timeLayout), signer, c.Batch, c.manifest)
	if c.to != "" {
		text += fmt.Sprintf("handover %s %s\n", c.from, c.to)
	}
	return text
}

// ParseCheckpoint reads a checkpoint without checking any signature.
func ParseCheckpoint(signed []byte) (Checkpoint, error) {
	malformed := errors.New("malformed checkpoint")
	text, signatures, _ := bytes.Cut(signed, []byte("\n\n"))
	lines := strings.Split(string(text), "\n")
	if len(lines) < 6 || len(signatures) == 0 {
		return Checkpoint{}, malformed
	}
	// Whatever fails to parse makes the text differ from its rewriting below.
	c := Checkpoint{Origin: lines[0], Embedded: lines[4] == "signer embedded", Note: signed}
	c.Size, _ = strconv.ParseInt(lines[1], 10, 64)
	c.Root, _ = tlog.ParseHash(lines[2])
	c.Time, _ = time.Parse(timeLayout, strings.TrimPrefix(lines[3], "time "))
	number, hash, _ := strings.Cut(strings.TrimPrefix(lines[5], "batch "), " ")
	c.Batch, _ = strconv.ParseInt(number, 10, 64)
	c.manifest, _ = tlog.ParseHash(hash)
	if len(lines) > 6 {
		c.from, c.to, _ = strings.Cut(strings.TrimPrefix(lines[6], "handover "), " ")
	}
	if c.Size < 0 || c.Text() != string(text)+"\n" {
		return Checkpoint{}, malformed
	}
	return c, nil
}

// ReadCheckpoint reads a checkpoint that was kept in a file. The file may also
// hold a checkpoint line from a segment.
func ReadCheckpoint(path string) (Checkpoint, error) {
	text, err := ReadText(path)
	if err != nil {
		return Checkpoint{}, err
	}
	var c Checkpoint
	if bytes.HasPrefix(text, []byte(checkpointPrefix)) {
		c, _, err = parseCheckpointLine(text)
	} else {
		c, err = ParseCheckpoint(text)
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c *Checkpoint) sign(keys ...note.Signer) (err error) {
	c.Note, err = note.Sign(&note.Note{Text: c.Text()}, keys...)
	return err
}

// SignedBy checks that key signed the checkpoint.
func (c Checkpoint) SignedBy(key PublicKey) error {
	text, err := key.Signed(c.Note)
	if err == nil && (text != c.Text() || c.Origin != key.Name()) {
		err = errors.New("signed for another ledger")
	}
	if err != nil {
		return fmt.Errorf("checkpoint %d: %w", c.Size, err)
	}
	return nil
}

// Successor checks that key signed the checkpoint, and returns the key that
// signs the next one: the same, unless this is a handover.
func (c Checkpoint) Successor(key PublicKey) (PublicKey, error) {
	if err := c.SignedBy(key); err != nil || c.to == "" {
		return key, err
	}
	next, err := ParsePublicKey(c.to)
	if err != nil || c.from != key.text {
		return key, fmt.Errorf("checkpoint %d: malformed handover", c.Size)
	}
	return next, c.SignedBy(next)
}
