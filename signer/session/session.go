// Package session finds one agent session among a ledger's records.
//
// Calls and verdicts are stored under their session's [Topic]. An effect is
// stored before its session is known, under the [RootTopic] of its action, and
// a verdict later lists that root. So a session is the records of its own
// topic, and those of every root that one of them lists.
//
// [Export] writes those records as a certificate, which [Verify] checks with
// the ledger's public key alone. docs/ledger.md specifies it.
package session

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"tracekit/signer/ledger"
)

const (
	sessionPrefix = "session:"
	rootPrefix    = "root:"
)

var (
	// ErrNotFound means that a ledger has no record of a session.
	ErrNotFound = errors.New("no such session")
	// ErrNoKey means that a ledger is a copy or a mirror, or that its key is another user's.
	ErrNoKey = errors.New("a certificate needs the ledger's private key")
)

// Topic returns the topic of a session's calls and verdicts. A transcript can
// state any id, so one too long for a topic is replaced by its hash.
func Topic(id string) string {
	if len(sessionPrefix)+len(id) > ledger.MaxTopic {
		id = fmt.Sprintf("%x", sha256.Sum256([]byte(id)))
	}
	return sessionPrefix + id
}

// RootTopic returns the topic of the effects that carry a root.
func RootTopic(root string) string { return rootPrefix + root }

// IsTopic reports whether a topic is that of some session.
func IsTopic(topic string) bool { return strings.HasPrefix(topic, sessionPrefix) }

// List returns the sessions of a ledger, in the order in which they began. The
// empty id stands for the actions that belong to no session.
func List(dir string) ([]string, error) {
	var ids []string
	seen := map[string]bool{}
	err := ledger.Select(dir, func(topic string) bool {
		if IsTopic(topic) && !seen[topic] {
			seen[topic] = true
			ids = append(ids, strings.Clone(topic[len(sessionPrefix):]))
		}
		return false
	}, nil)
	return ids, err
}

// Read calls fn for each of a session's records, in the ledger's order.
func Read(dir, id string, fn func(ledger.Record) error) error {
	found, err := find(dir, id, math.MaxInt64)
	if err != nil {
		return err
	}
	return ledger.Select(dir, found.has, fn)
}

// A members is the set of a session's topics.
type members struct {
	own    string
	topics map[string]bool
}

func (m members) has(topic string) bool { return m.topics[topic] }

// find returns the topics that a session has among the first size records.
func find(dir, id string, size int64) (members, error) {
	m := members{Topic(id), map[string]bool{}}
	err := ledger.Select(dir, func(topic string) bool { return topic == m.own }, func(r ledger.Record) error {
		if r.Index >= size {
			return nil
		}
		return m.learn(r)
	})
	if err == nil && len(m.topics) == 0 {
		err = fmt.Errorf("%w: %q", ErrNotFound, id)
	}
	return m, err
}

// learn takes in one record of the session's own topic.
func (m members) learn(r ledger.Record) error {
	var record struct{ Verdict struct{ Roots []string } }
	if err := json.Unmarshal(r.Data, &record); err != nil {
		return fmt.Errorf("record %d: %w", r.Index, err)
	}
	m.topics[m.own] = true
	for _, root := range record.Verdict.Roots {
		m.topics[RootTopic(root)] = true
	}
	return nil
}
