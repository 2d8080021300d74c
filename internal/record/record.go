// Package record defines what tracekit stores in a ledger. The signer treats
// records as opaque lines; this package gives them their meaning.
//
// A [Writer] masks secrets, encodes records and hands them to a signer. [Read]
// and its kin decode them again. A reader skips nothing: a type that it does
// not know comes with only Type and Raw set.
package record

import (
	"crypto/sha256"
	"fmt"
	"os"
	"time"

	"tracekit/guard/gate/decision"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// Format is the version of the records that follow a [Start]. It changes only
// when an existing field changes its meaning.
const Format = 1

// The types of record. Each names the field that holds its content.
const (
	TypeEffect  = "effect"
	TypeCall    = "call"
	TypeVerdict = "verdict"
	TypeTaint   = "taint"
	TypeAccept  = "accept"
	TypeBlind   = "blind"
	TypeStart   = "start"
	TypeConfig  = "config"
	TypeStop    = "stop"
	// TypeDecision is the gate's answer to a hook.
	TypeDecision = "decision"
	// TypeStatement is what an agent claimed at the end of a turn.
	TypeStatement = "statement"
	TypeAck       = "ack"
)

// A Record is one line of a ledger. Type names the field that is set.
type Record struct {
	Type string `json:"type"`
	// Root ties an effect to the verdict that lists it in Roots.
	Root string `json:"root,omitempty"`

	// Effect also carries a source's starts, stops and losses.
	Effect    *sensor.Effect     `json:"effect,omitempty"`
	Call      *transcript.Call   `json:"call,omitempty"`
	Verdict   *reconcile.Verdict `json:"verdict,omitempty"`
	Taint     *reconcile.Taint   `json:"taint,omitempty"`
	Accept    *Accept            `json:"accept,omitempty"`
	Blind     *Blind             `json:"blind,omitempty"`
	Start     *Start             `json:"start,omitempty"`
	Config    *Config            `json:"config,omitempty"`
	Stop      *Stop              `json:"stop,omitempty"`
	Decision  *decision.Decision `json:"decision,omitempty"`
	Statement *Statement         `json:"statement,omitempty"`
	Ack       *Ack               `json:"ack,omitempty"`

	// Index is the record's place in the ledger, and Raw its stored bytes,
	// which are valid until the reader's callback returns.
	Index int64  `json:"-"`
	Raw   []byte `json:"-"`
}

// Blind is a stretch of time for which nothing, or not everything, was recorded.
type Blind struct {
	// Run is the [Start.ID] of the run that it belongs to.
	Run   string    `json:"run,omitempty"`
	From  time.Time `json:"from"`
	To    time.Time `json:"to"`
	Cause string    `json:"cause"`
	// Count is the number of records or effects that were lost, if it is known.
	Count uint64 `json:"count,omitempty"`
	// Agents is the start of the oldest agent then at work, whose session it may belong to.
	Agents time.Time `json:"agents,omitzero"`
	// Down is set if nobody could work in that time: it lasted from a shutdown until logins began.
	Down bool `json:"down,omitempty"`
}

// Accept says that an administrator vouched for a tainted file.
type Accept struct {
	Path string    `json:"path"`
	Time time.Time `json:"time"`
	// By is the administrator's login name.
	By string `json:"by"`
}

// Start opens what one tracekit process recorded.
type Start struct {
	Format int `json:"format"`
	// Run tells this run's records from those of others that share a signer.
	// Ledgers of the first release lack it.
	Run  string    `json:"run,omitempty"`
	Time time.Time `json:"time"`
	// Mode is the command: run, watch, service, reconcile or demo.
	Mode    string `json:"mode"`
	Version string `json:"version"`
	Host    string `json:"host"`
	// Boot is the kernel's boot id.
	Boot string `json:"boot,omitempty"`
	// Process is the recording process, as PID@START with its start in clock ticks since boot.
	Process string `json:"process,omitempty"`
	// Command is what run started.
	Command []string `json:"command,omitempty"`
}

// Config is the configuration that holds from Time on.
type Config struct {
	Run   string    `json:"run,omitempty"`
	Time  time.Time `json:"time"`
	Users []User    `json:"users,omitempty"`
	// Files are the configuration, profile and policy files in use.
	Files []File `json:"files,omitempty"`
	// Hooks is the kernel sensor's hook set.
	Hooks string `json:"hooks,omitempty"`
	// NoClaims says that what agents told the person was not checked.
	NoClaims bool `json:"no_claims,omitempty"`
	// Inputs are the logs and transcripts of a batch.
	Inputs []string `json:"inputs,omitempty"`
	// Profiles, Policy and Env are what it takes to judge the run again: the
	// paths of its files, and the variables that move an agent's folder.
	Profiles []string `json:"profiles,omitempty"`
	Policy   string   `json:"policy,omitempty"`
	Env      []string `json:"env,omitempty"`
}

// AddFiles notes files and their present content.
func (c *Config) AddFiles(paths ...string) error {
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		c.Files = append(c.Files, File{Path: path, SHA256: fmt.Sprintf("%x", sha256.Sum256(data))})
	}
	return nil
}

// A User is a watched account.
type User struct {
	UID    uint32 `json:"uid"`
	Name   string `json:"name,omitempty"`
	Home   string `json:"home,omitempty"`
	Shared bool   `json:"shared,omitempty"`
}

// A File names a file and its content.
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// Stop closes what a [Start] opened. A Start with no Stop was killed.
type Stop struct {
	// Run is the [Start.ID] of the run that ends.
	Run    string           `json:"run,omitempty"`
	Time   time.Time        `json:"time"`
	Totals reconcile.Totals `json:"totals"`
	// Left counts the watched processes that were still running.
	Left int `json:"left,omitempty"`
	// Running names the first of them.
	Running []Process `json:"running,omitempty"`
	// Error says why the work ended early.
	Error string `json:"error,omitempty"`
}

// A Process is one that outlived its watch.
type Process struct {
	PID  uint32   `json:"pid"`
	Argv []string `json:"argv,omitempty"`
	// Agent marks an agent's own idle daemon, which is no job of this run.
	Agent bool `json:"agent,omitempty"`
}

// A Statement holds the claims of one message, and the files that it names.
type Statement struct {
	Agent   string    `json:"agent"`
	Session string    `json:"session"`
	UID     uint32    `json:"uid"`
	Time    time.Time `json:"time"`
	// File and Line locate the message.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	transcript.Statement
}

// An Ack says that a person has looked at some alarms. It changes no label.
type Ack struct {
	Time time.Time `json:"time"`
	// By is the person's login name, and UID their number.
	By      string  `json:"by"`
	UID     uint32  `json:"uid"`
	Why     string  `json:"why,omitempty"`
	Actions []Acked `json:"actions"`
	// Personal is set if the person could read only their own records, and so speaks for no other user.
	Personal bool `json:"personal,omitempty"`
}

// Acked is an action as the person saw it. If a later verdict gives it another
// reason or more findings, it is new again.
type Acked struct {
	ID       string           `json:"id"`
	Reason   reconcile.Reason `json:"reason"`
	Findings int              `json:"findings,omitempty"`
}
