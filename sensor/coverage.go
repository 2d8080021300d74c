package sensor

import "time"

// Coverage is what a source can see.
type Coverage struct {
	// Source is kernel, tetragon, falco or auditd.
	Source string `json:"source"`
	// Hooks is the kernel source's hook set: fentry or tracepoint.
	Hooks string `json:"hooks,omitempty"`
	// Kinds are reported whenever they happen. Others may still appear.
	Kinds Kinds `json:"kinds"`
	// Tree is set when the source watches one process tree, not a whole uid.
	Tree bool `json:"tree,omitempty"`
	// Lossy is set when the source can drop events without saying so.
	Lossy bool `json:"lossy,omitempty"`
	// Blind lists, in words, what the source cannot see within Kinds.
	Blind []string `json:"blind,omitempty"`
}

// LossDetail describes evidence that is missing between Since and the time of
// its effect. When that effect names a process, only that process is concerned.
type LossDetail struct {
	Kinds Kinds     `json:"kinds"`
	Since time.Time `json:"since,omitzero"`
	// Cause is a short phrase, such as "ring full" or "io_uring".
	Cause string `json:"cause"`
}
