package mirror

import (
	"fmt"
	"strings"
	"time"

	cosign "github.com/transparency-dev/formats/note"
	"golang.org/x/mod/sumdb/note"

	"tracekit/signer/ledger"
)

// ReadWitnessKey reads the public key of a witness.
func ReadWitnessKey(path string) (note.Verifier, error) {
	text, err := ledger.ReadText(path)
	if err != nil {
		return nil, err
	}
	key, err := cosign.NewVerifierForCosignatureV1(strings.TrimSpace(string(text)))
	if err != nil {
		return nil, fmt.Errorf("%s is not a witness's public key: %w", path, err)
	}
	return key, nil
}

// Cosign returns a checkpoint's note with a C2SP tlog-cosignature added.
func Cosign(c ledger.Checkpoint, witness note.Signer) ([]byte, error) {
	signed, err := note.Sign(&note.Note{Text: c.Text()}, witness)
	if err != nil {
		return nil, err
	}
	return append([]byte(string(c.Note)), signed[len(c.Text())+1:]...), nil
}

// A Reach says that a witness saw a ledger's first Records, and no other
// history of them, at Time.
type Reach struct {
	Witness string    `json:"witness"`
	Records int64     `json:"records"`
	Time    time.Time `json:"time"`
}

// reach returns how far a witness vouches by cosigning one of the checkpoints.
func reach(witness note.Verifier, checkpoints []ledger.Checkpoint) Reach {
	best := Reach{Witness: witness.Name()}
	for _, c := range checkpoints {
		n, err := note.Open(c.Note, note.VerifierList(witness))
		if err != nil || n.Text != c.Text() || c.Size < best.Records {
			continue
		}
		if at, err := cosign.CoSigV1Timestamp(n.Sigs[0]); err == nil {
			best.Records, best.Time = c.Size, at.UTC()
		}
	}
	return best
}
