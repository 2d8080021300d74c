package mirror

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"golang.org/x/mod/sumdb/note"

	"tracekit/signer/ledger"
)

// A Result adds what witnesses say to the verification of a ledger.
type Result struct {
	ledger.Result
	// Cosigned is set if the ledger comes with a witness's checkpoint.
	Cosigned bool `json:"-"`
	// Witnessed has an entry for each witness, if there is no fault.
	Witnessed []Reach `json:"witnessed,omitempty"`
	// Alarms are those that still stand.
	Alarms []Alarm `json:"alarms,omitempty"`
}

// Sound reports whether the ledger verified and its host is not accused.
func (r *Result) Sound() bool {
	return r.Fault == nil && !slices.ContainsFunc(r.Alarms, func(a Alarm) bool { return a.Kind.Tampering() })
}

// Verify is [ledger.Verify] for any ledger that may have been witnessed: a
// mirror, or a host's own ledger with a cosigned checkpoint among those kept.
func Verify(
	dir string, key ledger.PublicKey, witnesses []note.Verifier, options ledger.VerifyOptions,
) (r Result, err error) {
	witnessed, err := ledger.ReadCheckpoint(filepath.Join(dir, WitnessedFile))
	r.Cosigned = err == nil
	if r.Cosigned {
		options.Kept = append(slices.Clip(options.Kept), witnessed)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return r, err
	}
	if r.Alarms, err = Alarms(dir); err != nil {
		return r, err
	}
	options.Pruners = witnesses
	if r.Result, err = ledger.Verify(dir, key, options); err != nil || r.Fault != nil {
		return r, err
	}
	for _, witness := range witnesses {
		r.Witnessed = append(r.Witnessed, reach(witness, options.Kept))
	}
	return r, nil
}
