package ledger

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/note"

	"tracekit/internal/atomicfile"
)

// A Writer signs batches and appends them to a ledger. It is not safe for
// concurrent use. A ledger has one Writer at a time.
type Writer struct {
	store    *store
	key      *PrivateKey
	embedded bool

	// unwritten is a signed batch whose write failed. A reader may have seen it,
	// so no other batch may take its place.
	unwritten *signedBatch
}

type signedBatch struct {
	Stored
	span Span
	next *PrivateKey // of a handover
}

// OpenWriter opens the ledger in dir, or creates it with a new key. Its
// checkpoints will say whether the signer is embedded.
func OpenWriter(dir string, embedded bool) (*Writer, error) {
	s, err := lockStore(dir)
	if err != nil {
		return nil, err
	}
	w := &Writer{store: s, embedded: embedded}
	if err = s.recover(); err == nil {
		err = w.loadKey()
	}
	if err == nil && s.batches == 0 {
		_, err = w.Commit(new(Batch))
	}
	if err != nil {
		return nil, errors.Join(err, s.close(false))
	}
	return w, nil
}

func (w *Writer) path(name string) string { return filepath.Join(w.store.dir, name) }

func (w *Writer) loadKey() (err error) {
	s := w.store
	if next, err := readPrivateKey(w.path(nextKeyFile)); err == nil && next.Public.Equal(s.key) {
		w.key = next // a crash came between the handover and this
		return w.installKey()
	}
	w.key, err = ReadPrivateKey(s.dir)
	if s.batches == 0 {
		if errors.Is(err, fs.ErrNotExist) {
			if w.key, err = generateKey("tracekit/" + strings.ToLower(rand.Text()[:16])); err == nil {
				err = w.key.save(w.path(privateKeyFile))
			}
		}
		if err == nil {
			s.key = w.key.Public
		}
	}
	if err != nil {
		return fmt.Errorf("cannot sign this ledger: %w", err)
	}
	if !w.key.Public.Equal(s.key) {
		return fmt.Errorf("%s is not the key of this ledger", w.path(privateKeyFile))
	}
	return s.publishKey()
}

// publishKey makes key.pub hold the key in use.
func (s *store) publishKey() error {
	path := filepath.Join(s.dir, PublicKeyFile)
	if key, err := ReadPublicKey(path); err == nil && key.Equal(s.key) {
		return nil
	}
	return atomicfile.Write(path, []byte(s.key.text+"\n"), 0o644)
}

// Key returns the key in use.
func (w *Writer) Key() *PrivateKey { return w.key }

// Head returns the latest checkpoint.
func (w *Writer) Head() Checkpoint { return w.store.head }

// Commit makes a batch durable, with one signature and one fsync. After an
// error the batch may still be committed later, by [Writer.Flush].
func (w *Writer) Commit(b *Batch) (Checkpoint, error) { return w.commit(b, nil) }

func (w *Writer) commit(b *Batch, next *PrivateKey) (Checkpoint, error) {
	if err := w.Flush(); err != nil {
		return Checkpoint{}, err
	}
	signed, err := w.sign(b, next)
	if err != nil {
		return Checkpoint{}, err
	}
	w.unwritten = signed
	if err := w.Flush(); err != nil {
		signed.Raw = slices.Clone(signed.Raw) // b's memory is the caller's
		return Checkpoint{}, err
	}
	return w.Head(), nil
}

// Flush finishes a Commit that failed, if there is one.
func (w *Writer) Flush() error {
	b := w.unwritten
	if b == nil {
		return nil
	}
	if err := w.store.write(b.Raw); err != nil {
		return err
	}
	w.unwritten = nil
	w.store.took(&b.Stored, b.span)
	w.store.committed()
	if b.next != nil {
		w.key = b.next
	}
	return nil
}

func (w *Writer) sign(b *Batch, next *PrivateKey) (*signedBatch, error) {
	s := w.store
	signed := &signedBatch{next: next}
	m := &signed.manifest
	m.ID, m.Runs = b.ID, b.runs
	for _, topic := range b.topics {
		m.Topics = append(m.Topics, url.QueryEscape(topic))
	}
	signed.span, m.Tags = hashLines(s.tree.End, b.lines)
	described, _ := json.Marshal(m) // plain data
	tree := s.tree.clone()
	tree.join(signed.span)

	c := &signed.Checkpoint
	*c = Checkpoint{
		Origin: w.key.Name(), Size: tree.End, Root: tree.Root(), Time: time.Now().UTC().Truncate(time.Millisecond),
		Batch: s.batches + 1, Embedded: w.embedded, manifest: sha256.Sum256(described),
	}
	keys := []note.Signer{w.key}
	if next != nil {
		c.from, c.to, keys = w.key.Public.text, next.Public.text, append(keys, next)
		c.Embedded = s.head.Embedded // it signs no record of its own
	}
	if err := c.sign(keys...); err != nil {
		return nil, err
	}
	// The line goes in the batch's spare room, to spare a copy of the records.
	signed.Raw = append(b.lines, checkpointLine(c.Note, described)...)
	b.lines = signed.Raw[:len(b.lines)]
	if len(signed.Raw) > MaxBatch {
		return nil, fmt.Errorf("%w: a batch of %d bytes, and the limit is %d", ErrRecord, len(signed.Raw), MaxBatch)
	}
	return signed, nil
}

// Close releases the ledger.
func (w *Writer) Close() error {
	err := w.Flush()
	return errors.Join(err, w.store.close(err == nil))
}

// RequestRotation makes a new key for the ledger in dir. It comes into use when
// the ledger's writer next calls [Writer.Rotate].
func RequestRotation(dir string) (PublicKey, error) {
	if _, err := listSegments(dir); err != nil {
		return PublicKey{}, err
	}
	key, err := ReadPrivateKey(dir)
	if err != nil {
		return PublicKey{}, err
	}
	path := filepath.Join(dir, nextKeyFile)
	next, err := readPrivateKey(path)
	if errors.Is(err, fs.ErrNotExist) {
		if next, err = generateKey(key.Name()); err == nil {
			err = next.save(path)
		}
	}
	if err != nil {
		return PublicKey{}, err
	}
	return next.Public, nil
}

// Rotate hands the ledger over to a requested key, if there is one, with a
// checkpoint that both keys sign. The old private key is then deleted.
func (w *Writer) Rotate() error {
	next, err := readPrivateKey(w.path(nextKeyFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && next.Name() != w.key.Name() {
		err = fmt.Errorf("%s is for another ledger", w.path(nextKeyFile))
	}
	if err == nil {
		err = w.Flush()
	}
	if err == nil && !next.Public.Equal(w.key.Public) {
		_, err = w.commit(new(Batch), next)
	}
	if err != nil {
		return err
	}
	return w.installKey()
}

func (w *Writer) installKey() error {
	if err := os.Rename(w.path(nextKeyFile), w.path(privateKeyFile)); err != nil {
		return err
	}
	return errors.Join(w.store.publishKey(), atomicfile.SyncDir(w.store.dir))
}
