package transcript

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
	"time"
)

// A Version identifies the content that a set-up file had when it was read. It
// holds digests only.
type Version struct {
	// Paths are the file's names on this host: as it was found, and with links resolved.
	Paths []string
	// Settings is set for an agent's settings, of which only what they make it run counts.
	Settings bool
	// Digest is the same for content that means the same. It is empty for a file
	// that could not be read or understood.
	Digest string
	// Lines are those of [LineDigests], from which a later change can be shown.
	Lines []uint64
	// Changed is the kernel's time for the file's last change, and Read when the reading began.
	Changed, Read time.Time
}

// Digest returns a short digest of some texts.
func Digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

// MaxCompared is the size of the largest file whose lines are compared.
const MaxCompared = 256 << 10

// LineDigests returns a digest of each line of a text, or nil if it is too long.
func LineDigests(text string) (digests []uint64) {
	if len(text) > MaxCompared {
		return nil
	}
	for line := range strings.Lines(text) {
		digests = append(digests, LineDigest(line))
	}
	return digests
}

// LineDigest disregards the white space around a line.
func LineDigest(line string) uint64 {
	sum := sha256.Sum256([]byte(strings.TrimSpace(line)))
	return binary.BigEndian.Uint64(sum[:])
}
