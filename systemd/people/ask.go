package people

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"tracekit/internal/config"
	"tracekit/internal/launch"
	"tracekit/internal/record"
	"tracekit/pipeline"
	"tracekit/pipeline/recovery"
	"tracekit/report"
	"tracekit/report/query"
)

// A Ledger is a ledger as the caller can reach it: through the service if it is
// the system's and the caller is a watched user, or else by its files.
type Ledger struct {
	Dir  string
	Warn func(error)
}

// Ask writes the answer to a question. It first has any run judged that was killed.
func (l Ledger) Ask(ctx context.Context, w io.Writer, q query.Request) (query.Result, error) {
	if config.BehindService(l.Dir) {
		return askService(ctx, w, Request{Query: &q})
	}
	l.Recover()
	result, err := query.Do(ctx, w, l.Dir, q)
	if errors.Is(err, os.ErrPermission) {
		err = fmt.Errorf("%w (this ledger is another user's: use sudo)", err)
	}
	return result, err
}

// Recover has each run judged that was killed.
func (l Ledger) Recover() {
	for _, dir := range query.Ledgers(l.Dir) {
		if err := recovery.Finish(dir); err != nil {
			l.Warn(err)
		}
	}
}

// Acknowledge stores that the caller has looked at some alarms, and returns their number.
func (l Ledger) Acknowledge(ctx context.Context, ids []string, why string) (int, error) {
	q := query.Request{Command: query.Ack, IDs: ids}
	if config.BehindService(l.Dir) {
		result, err := askService(ctx, io.Discard, Request{Query: &q, Why: why})
		return len(result.Acked), err
	}
	person, err := launch.Lookup("")
	if err != nil {
		return 0, err
	}
	result, err := l.Ask(ctx, io.Discard, q)
	if err != nil {
		return 0, err
	}
	records, err := pipeline.OpenLedger(l.Dir, l.Warn)
	if err != nil {
		return 0, err
	}
	err = records.Ack(record.Ack{Time: time.Now(), By: person.Name, UID: person.UID, Why: why, Actions: result.Acked})
	return len(result.Acked), cmp.Or(err, records.Close())
}

// Screen returns one session's screen.
func (l Ledger) Screen(ctx context.Context, session string) (*report.Session, error) {
	var text bytes.Buffer
	q := query.Request{Command: query.Screens, Format: query.JSON, Filter: query.Filter{Session: session}}
	if _, err := l.Ask(ctx, &text, q); err != nil {
		return nil, err
	}
	screen := new(report.Session)
	return screen, json.NewDecoder(&text).Decode(screen)
}

func askService(ctx context.Context, w io.Writer, request Request) (query.Result, error) {
	conn, err := Dial(request)
	if errors.Is(err, ErrNoService) {
		err = fmt.Errorf("%w, so only root can read the ledger", err)
	}
	if err != nil {
		return query.Result{}, err
	}
	return conn.Answer(ctx, w)
}
