// Package sensor defines what really happened on a host.
//
// An [Effect] is one thing that a process did. A source, one per subpackage,
// turns its own evidence into a stream of effects. The stream opens with a
// [Start] that states the source's [Coverage], reports everything it dropped as
// a [Loss], and closes with a [Stop]. Readers conclude from the absence of an
// effect only inside that coverage.
package sensor

import "time"

// An Effect is one thing that a process did, or a statement of the source
// about its own evidence. Strings hold the kernel's bytes and need not be UTF-8.
type Effect struct {
	Kind     Kind
	Flags    Flags
	Fidelity Fidelity // of Argv
	Time     time.Time
	UID      uint32 // real uid

	// Process acted. For a Fork it is the new process.
	Process ProcessID
	// Parent forked Process. It does not change when Process is orphaned.
	Parent ProcessID
	// Lineage holds the ancestors above Parent, nearest first, as far as the
	// source knows them. It places a process whose Fork was lost.
	Lineage [3]ProcessID

	// Path is absolute unless Unresolved is set. It is the resolved executable
	// of an Exec or Running, the old name of a Rename, and the existing file
	// (or a symbolic link's text) of a Link.
	Path string
	// To is the new name of a Rename or Link.
	To string
	// File identifies Path, where the source knows it.
	File FileID

	// Argv is what the new program received. For a #! script the kernel has
	// already put the interpreter first.
	Argv []string
	// Script is the name given to execve, when an interpreter runs it.
	Script string
	Cwd    string
	// Env holds the configured join keys of an Exec, as NAME=value.
	Env []string
	// View is set on the Exec or Running of an agent whose files are not where their names say.
	View *View

	// Addr is host:port or a socket path; an abstract name starts with @.
	Addr string
	// Proto is tcp, udp or unix.
	Proto string

	// Status is the exit code of an Exit, or 128 plus the signal if Signaled.
	Status int
	// Target is the process that a Control reached.
	Target ProcessID
	// Count is the number of coalesced repeats, or of effects in a Loss.
	// Zero means one repeat, or a loss of unknown size.
	Count uint64

	// Loss is set for a Loss, and Coverage for a Start.
	Loss     *LossDetail
	Coverage *Coverage
}

// A ProcessID names one process for its whole life, across execs.
type ProcessID struct {
	PID uint32 // in the host's pid namespace
	// Start tells apart processes that had the same pid. The kernel source
	// uses nanoseconds since boot; an importer may use any stable number.
	Start uint64
}

// A ProcessKey is a ProcessID with no padding, which a map hashes in one step.
type ProcessKey struct{ pid, start uint64 }

// Key returns the id as a key for a map that is read often.
func (p ProcessID) Key() ProcessKey { return ProcessKey{uint64(p.PID), p.Start} }

// A FileID names a file whatever its path. Dev is encoded as stat(2) gives it.
type FileID struct{ Dev, Ino uint64 }

// Flags qualify an effect.
type Flags uint16

// The flags of an effect.
const (
	Created    Flags = 1 << iota // a Write that asked to create the file
	Truncated                    // a Write that asked to cut the file
	Dir                          // an Unlink of a directory
	Symbolic                     // a Link that is symbolic
	Exchanged                    // a Rename that swapped both names
	ByName                       // a path is the caller's string, joined to a directory
	Unresolved                   // a path is partial, such as /proc/self/fd/7/x
	Deleted                      // the file has no name: memfd, O_TMPFILE or removed
	Signaled                     // an Exit by signal
	Failed                       // a Connect that was refused at once
	Inferred                     // deduced by an importer, not logged
	Guessed                      // a Fork whose Parent is the likeliest, as the log names none
	Masked                       // a secret in it was replaced by [masked] for printing
	New                          // a Write or Rename is known to have made a name that was not there
)

// Fidelity says how far an argv can be trusted.
type Fidelity uint8

// The fidelities of an argv.
const (
	// Exact is every byte and every boundary.
	Exact Fidelity = iota
	// Joined is every word, but the source joined them with spaces. The
	// boundaries are a best guess and argv[0] may be the executable's name.
	Joined
	// Cut is a prefix, whose boundaries may be a guess too.
	Cut
)
