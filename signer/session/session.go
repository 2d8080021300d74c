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
	"fmt"
	"strings"

	"github.com/valyala/fastjson"

	"tracekit/signer/ledger"
)

const (
	sessionPrefix = ledger.SessionPrefix
	rootPrefix    = "root:"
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

// IsRootTopic reports whether a topic is that of some root.
func IsRootTopic(topic string) bool { return strings.HasPrefix(topic, rootPrefix) }

// IsTopic reports whether a topic is that of some session.
func IsTopic(topic string) bool { return strings.HasPrefix(topic, sessionPrefix) }

// Topics are those of one session's records.
type Topics map[string]bool

// Has reports whether a topic is among them.
func (t Topics) Has(topic string) bool { return t[topic] }

var parsers fastjson.ParserPool

// Learn takes one record of the session's own topic, and adds the roots that it lists.
func (t Topics) Learn(r ledger.Record) error {
	parser := parsers.Get()
	defer parsers.Put(parser)
	record, err := parser.ParseBytes(r.Data)
	if err != nil {
		return fmt.Errorf("record %d is not JSON", r.Index) // the parser's message quotes it
	}
	t[r.Topic] = true
	for _, root := range record.GetArray("verdict", "roots") {
		t[RootTopic(string(root.GetStringBytes()))] = true
	}
	return nil
}
