package sensor

import (
	"fmt"
	"slices"
)

// Kind is what an effect did.
type Kind uint8

// The kinds of effect. File effects are reported only when they succeed.
const (
	Fork    Kind = iota + 1 // a new process; threads are not reported
	Exec                    // a new program in a process
	Exit                    // the last thread of a process ended
	Connect                 // an attempt counts, and so does an unconnected send
	Listen
	Write // open for writing, create or truncate
	Rename
	Unlink
	Mkdir
	Link
	Chmod
	Read    // of a configured sensitive path
	Control // of another process: ptrace, process_vm_writev, pidfd_getfd
	Running // a process that was there before the source started; parents first
	Loss    // evidence was dropped
	Start   // the source began to watch, or its coverage changed
	Stop    // the source stopped watching
)

var kindNames = [...]string{
	Fork: "fork", Exec: "exec", Exit: "exit", Connect: "connect", Listen: "listen",
	Write: "write", Rename: "rename", Unlink: "unlink", Mkdir: "mkdir", Link: "link",
	Chmod: "chmod", Read: "read", Control: "control", Running: "running",
	Loss: "loss", Start: "start", Stop: "stop",
}

func (k Kind) String() string {
	if k == 0 || int(k) >= len(kindNames) {
		return fmt.Sprintf("kind(%d)", k)
	}
	return kindNames[k]
}

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a kind's name.
func (k *Kind) UnmarshalText(text []byte) error {
	i := slices.Index(kindNames[:], string(text))
	if i < 1 {
		return fmt.Errorf("unknown effect kind %q", text)
	}
	*k = Kind(i)
	return nil
}

// Kinds is a set of kinds.
type Kinds uint32

// Groups of kinds.
const (
	ProcessKinds Kinds = 1<<Fork | 1<<Exec | 1<<Exit
	FileKinds    Kinds = 1<<Write | 1<<Rename | 1<<Unlink | 1<<Mkdir | 1<<Link | 1<<Chmod
	NetworkKinds Kinds = 1<<Connect | 1<<Listen
	AllKinds           = ProcessKinds | FileKinds | NetworkKinds | 1<<Read | 1<<Control
)

// KindsOf returns the set that holds the given kinds.
func KindsOf(kinds ...Kind) Kinds {
	var s Kinds
	for _, k := range kinds {
		s |= 1 << k
	}
	return s
}

// Has reports whether k is in the set.
func (s Kinds) Has(k Kind) bool { return s&(1<<k) != 0 }
