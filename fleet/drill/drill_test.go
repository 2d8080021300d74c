package drill

import (
	"context"
	"testing"
	"time"
)

func TestARewrittenHistoryIsCaught(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if outcome, err := RewriteHistory(ctx, t.TempDir()); err != nil || !outcome.Caught() {
		t.Errorf("%+v, error %v", outcome, err)
	}
}
