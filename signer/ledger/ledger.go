// Package ledger stores records so that any later change to them shows.
//
// A record is one line of JSON that the package does not interpret. Records
// are the leaves of an RFC 6962 Merkle tree. A [Writer] appends them a [Batch]
// at a time, and ends each batch with a line that holds a signed [Checkpoint]
// of the whole tree, so that one write and one fsync commit both. Batches fill
// segment files, which are compressed once they are full.
//
// Each record is filed under a topic, a string of the caller's choice. [Read],
// [Select] and [Follow] trust the files. [Inspect] verifies one segment and reads
// round its damage, a [Chain] sets segments against a key, and [Verify] does both.
//
// docs/ledger.md specifies the format.
package ledger

import (
	"errors"
	"fmt"
)

// Format names the version of the files that this package reads and writes.
const Format = "tracekit-ledger/1"

// Limits of the format.
const (
	MaxRecord = 8 << 20  // bytes in a record
	MaxTopic  = 1 << 10  // bytes in a topic
	MaxBatch  = 32 << 20 // bytes in a batch, with its checkpoint line
)

var (
	// ErrLocked means that another process is writing the ledger.
	ErrLocked = errors.New("another process is writing this ledger")
	// ErrNotLedger means that a directory holds no ledger.
	ErrNotLedger = errors.New("no ledger here")
	// ErrVersion means that a file has a format from a later release.
	ErrVersion = errors.New("unknown format; a later tracekit may read it")
	// ErrRecord means that a record cannot be stored.
	ErrRecord = errors.New("invalid record")
)

// A Record is one stored line.
type Record struct {
	// Index counts from zero, over the whole life of the ledger.
	Index int64
	Topic string
	// Data has no newline, and is valid until the callback returns.
	Data []byte
}

// A Fault is evidence that a ledger is not what its signer wrote.
type Fault struct {
	// Record is the index of the first record that is wrong or missing. If
	// only the ledger's own lines are wrong, it is the first that they cover.
	Record int64 `json:"record"`
	// File and Line locate the fault, where it has a place.
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	Cause string `json:"cause"`
}

func (f *Fault) Error() string {
	text := fmt.Sprintf("record %d: %s", f.Record, f.Cause)
	switch {
	case f.Line > 0:
		return fmt.Sprintf("%s:%d: %s", f.File, f.Line, text)
	case f.File != "":
		return f.File + ": " + text
	}
	return text
}
