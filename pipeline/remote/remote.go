// Package remote lends a process without privileges a sensor for its own children.
//
// [Lend] runs where BPF can be loaded: in the service, or under sudo. [Borrow] gives
// the other end of a Unix socket a [Sensor]. The borrower starts the command itself,
// so that keeps its environment, terminal and limits exactly.
package remote

import (
	"time"

	"tracekit/sensor"
)

// A Scope is what a borrower may ask for. The fields are those of [kernel.Options].
type Scope struct {
	EnvKeys, Sensitive []string
	// PIDs must be the borrower's own.
	PIDs []uint32
}

// An order is a message to the lender. The first one is a [Scope].
type order struct {
	Verb   verb
	Thread uint32
}

type verb uint8

const (
	flush verb = iota
	stop
	// launch makes the children of Thread roots of watched trees, or with 0 nobody's.
	launch
)

// A greeting answers the scope.
type greeting struct {
	Coverage  sensor.Coverage
	Watermark time.Time
	Error     string
}

// A delivery is the result of one read, or else the answer to a launch.
type delivery struct {
	Effects   []sensor.Effect
	Watermark time.Time
	// Ended follows the Stop effect.
	Ended    bool
	Launched bool
	Error    string
}

func text(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
