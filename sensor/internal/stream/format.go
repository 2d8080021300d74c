// Package stream holds what the log formats share: it turns sightings of
// processes into a well-formed stream of effects.
//
// A log is read in two steps. A [Decoder] turns a run of lines into records,
// knowing nothing of the lines around that run, so many runs decode at once.
// The records are then sorted by time and given to the one [Tracker], which
// tells a [Stream] what they mean.
package stream

import "hash/crc32"

// A Format is one kind of log.
type Format struct {
	Name string
	// Ordered is set when the lines are already in the order to keep.
	Ordered bool
	// Joins is set when an event has several lines, so that only the tracker can
	// tell a copy of one.
	Joins bool
	// Find returns the format's part of a line, without any prefix that a log
	// collector added, or nil if there is none.
	Find func(line []byte) []byte
	// Sniff reports whether what Find returned is surely of this format.
	Sniff      func(text []byte) bool
	NewDecoder func() Decoder
	NewTracker func(*Stream) Tracker
}

// A Record is a decoded piece of a log.
type Record struct {
	// Time is in Unix nanoseconds. Zero keeps the record beside its neighbours.
	Time int64
	// Serial orders the records of one time. It may wrap around.
	Serial uint32
	// Event is the format's own type, or nil if there is nothing to track.
	Event any
}

// A Decoder reads one run of consecutive lines.
type Decoder interface {
	// Decode reads what Find returned, and keeps no reference to it. When the
	// text only adds to the record before, it returns the zero Record.
	Decode(text []byte) (Record, error)
}

// A Tracker follows a whole log.
type Tracker interface {
	Track(event any)
	// Flush finishes what was waiting for more records. Unless the log has
	// ended, it keeps waiting for the rest of an event that is half written.
	Flush(ended bool)
}

// Remembered is how many entries each table of a tracker keeps for sure.
const Remembered = 1 << 14

// Mark begins the name of every rule and policy that tracekit prints.
const Mark = "tracekit"

// A Host tells apart the machines that share a log.
type Host uint32

// HostNamed returns the host of that name.
func HostNamed(name []byte) Host { return Host(crc32.ChecksumIEEE(name)) }
