package ledger

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
)

// A Tip is the end of a ledger at one moment, as its files state it.
type Tip struct {
	Checkpoint Checkpoint
	// Key signed Checkpoint, and Handovers led to it from the first key.
	Key       PublicKey
	Handovers []string
}

// Head returns the latest checkpoint of the ledger in dir, unverified.
func Head(dir string) (Checkpoint, error) {
	tip, err := ReadTip(dir)
	return tip.Checkpoint, err
}

// ReadTip returns the end of the ledger in dir, unverified.
func ReadTip(dir string) (Tip, error) {
	segments, err := someSegments(dir)
	if err != nil {
		return Tip{}, err
	}
	return segments[len(segments)-1].tip()
}

// someSegments is listSegments for a ledger that must have some.
func someSegments(dir string) ([]segment, error) {
	segments, err := listSegments(dir)
	if err == nil && len(segments) == 0 {
		err = fmt.Errorf("%s: %w", dir, ErrNotLedger)
	}
	return segments, err
}

// tip returns the end of a segment.
func (s segment) tip() (tip Tip, err error) {
	f, err := s.open()
	if err != nil {
		return tip, err
	}
	defer f.Close()
	var sc scanner
	_, err = sc.scan(sc.text(s, f), true, func(piece []byte, isHeader bool) error {
		if isHeader {
			start, err := parseHeader(piece)
			tip.Key, tip.Handovers = start.key, start.handovers
			return err
		}
		b, err := ParseStored(piece)
		tip.Checkpoint = b.Checkpoint
		if err == nil && b.Checkpoint.to != "" {
			tip.Handovers = append(tip.Handovers, string(b.Checkpoint.Note))
			tip.Key, err = ParsePublicKey(b.Checkpoint.to)
		}
		return err
	})
	if err == nil && tip.Checkpoint.Note == nil {
		err = io.ErrUnexpectedEOF
	}
	return tip, readError(s, nil, err)
}

// start returns the state before a segment's first batch.
func (s segment) start() (state, error) {
	f, err := s.open()
	if err != nil {
		return state{}, err
	}
	defer f.Close()
	var sc scanner
	line, err := bufio.NewReader(io.LimitReader(sc.text(s, f), MaxBatch)).ReadBytes('\n')
	if err != nil {
		return state{}, readError(s, nil, err)
	}
	start, err := parseHeader(line)
	return start, readError(s, nil, err)
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }
