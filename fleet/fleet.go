// Package fleet copies many hosts' ledgers to collectors, over NATS JetStream.
//
// On each host, [Ship] publishes the ledger's batches, and its latest checkpoint
// as a heartbeat. [Collect] verifies them against the key that [Enroll] noted,
// appends them to a mirror, and cosigns the mirror's checkpoints. From then on
// not even the host's own key can change those records unnoticed.
//
// JetStream stores and replicates what is on its way. Nothing is lost if it
// fails at that: the collector sees from a heartbeat that it lacks batches, and
// asks the host to send them again from its ledger.
package fleet

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"strings"
	"time"
)

const (
	streamName = "TRACEKIT"
	// partitions is the largest number of collectors that can share a fleet.
	partitions = 64

	// kindHeader says what a message holds, and so names the protocol's version.
	kindHeader = "Tracekit-1"
	// shippedHeader is the number of the last batch that has been sent in full.
	shippedHeader = "Tracekit-Shipped"
	// partHeader is "I/N" for the Ith of the N messages that make a parcel.
	partHeader = "Tracekit-Part"

	kindOpening = "opening" // a ledger.Opening, as JSON
	kindParcel  = "parcel"  // whole batches, compressed with zstd
	kindHead    = "head"    // the host's latest checkpoint; all up to it is sent

	parcelSize = 2 << 20   // a parcel is closed when its batches reach this
	partSize   = 512 << 10 // NATS takes 1 MiB by default

	requestTimeout = 3 * time.Second
)

// An address is where one host publishes and listens.
//
// NATS permissions confine a host to its subject, but not the reply subjects
// that it names, to which the server would send answers for it. So an address
// holds a token that no other host knows.
type address struct {
	partition   int
	token, host string
}

func addressOf(secret []byte, host, origin string) address {
	mac := hmac.New(sha256.New, secret)
	fmt.Fprintf(mac, "%s\n%s\n", host, origin)
	return address{partitionOf(host), fmt.Sprintf("%x", mac.Sum(nil)[:16]), host}
}

func partitionOf(host string) int { return int(crc32.ChecksumIEEE([]byte(host)) % partitions) }

func parseAddress(subject string) (a address, ok bool) {
	_, err := fmt.Sscanf(strings.Replace(subject, ".", " ", 3), "tracekit %d %s %s", &a.partition, &a.token, &a.host)
	return a, err == nil && a.subject() == subject && validHost(a.host)
}

func (a address) subject() string {
	return fmt.Sprintf("tracekit.%d.%s.%s", a.partition, a.token, a.host)
}
func (a address) inbox() string { return "_INBOX." + a.token }

// key names the host in a key-value bucket.
func (a address) key() string { return fmt.Sprint(a.partition, ".", a.token) }

// resend is where a collector says after which batch it needs them again.
func (a address) resend() string { return a.inbox() + ".resend" }

// lastMessage is JetStream's request for the host's latest message.
func (a address) lastMessage() string { return "$JS.API.DIRECT.GET." + streamName + "." + a.subject() }

// validHost admits names that are safe in a subject and as a file's name.
func validHost(name string) bool {
	for label := range strings.SplitSeq(name, ".") {
		if label == "" || strings.Trim(label, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") != "" {
			return false
		}
	}
	return len(name) <= 200
}

// pause waits, and reports whether ctx is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

// A complaints passes on an error unless it is the same as the one before.
type complaints struct {
	report func(error)
	last   string
}

func (c *complaints) add(err error) {
	if c.report != nil && err.Error() != c.last {
		c.report(err)
	}
	c.last = err.Error()
}
