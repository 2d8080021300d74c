package service

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"tracekit/signer"
	"tracekit/signer/ledger"
)

func TestRetentionPrunesOnlyWhenItIsSet(t *testing.T) {
	dir := t.TempDir()
	path, records := dir+"/config.yaml", dir+"/ledger"
	filler := fmt.Appendf(nil, `{"type":"filler","text":%q}`, strings.Repeat("x", 2<<20))
	for range 3 {
		s, err := signer.Open(records, signer.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(s.Append("", filler), s.Close()); err != nil {
			t.Fatal(err)
		}
	}
	log := newLogger()
	defer log.close()
	whole, _ := growth(records, time.Now(), time.Now())
	for _, c := range []struct {
		text   string
		prunes bool
	}{{"users: []", false}, {"retention: {age: 1d, size: 1GB}", false}, {"retention: {size: 1kB}", true}} {
		err := errors.Join(os.Chmod(dir, 0o700), os.WriteFile(path, []byte(c.text), 0o600), prune(path, records, log))
		pruned, _ := ledger.PrunedBatches(records)
		if err != nil || pruned > 0 != c.prunes {
			t.Errorf("%s: %d batches were pruned: %v", c.text, pruned, err)
		}
	}
	if _, daily := growth(records, time.Now().Add(-48*time.Hour), time.Now()); daily == 0 || whole == 0 {
		t.Errorf("%d bytes, and %d a day", whole, daily)
	}
}
