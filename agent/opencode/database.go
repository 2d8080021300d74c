package opencode

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"time"

	_ "modernc.org/sqlite" // the driver
	"modernc.org/sqlite/vfs"

	"tracekit/transcript"
)

// sqliteStore is opencode's SQLite database.
var sqliteStore = transcript.Store{
	Magic:      "SQLite format 3\x00",
	Ext:        ".db",
	Companions: []string{walSuffix, "-shm", "-journal"},
	Open:       func(log *transcript.Log, since time.Time) transcript.StoreReader { return newDatabase(log, since) },
}

const walSuffix = "-wal"

const (
	// A batch is what one consistent reading takes in.
	batchRows  = 1024
	batchBytes = 16 << 20
	// maxPart is the size of the largest part that is read.
	maxPart = 128 << 20
	// lookBack is how many parts from before the start are read, for the calls
	// that were running then.
	lookBack     = 256
	queryTimeout = 30 * time.Second
	attempts     = 8
)

// errBusy says that checkpoints kept disturbing a reading, which can be tried again.
var errBusy = errors.New("the database keeps changing while it is read")

// A database reads the parts in opencode's database as they are added and
// updated. It reads the tables part and session, and no other.
type database struct {
	parser  *parser
	decoder transcript.Decoder
	snap    snapshot
	since   time.Time
	// first is the row before the first one read, or -1 until that is known.
	first int64
	last  row
	// open holds the rows of parts that have not ended, and owners the message of
	// each part that is a call.
	open   map[int64]bool
	owners map[string]string
}

type row struct {
	rowid, created             int64
	id, message, session, data string
}

// newDatabase returns a reader that reports to log. It leaves out all but the
// last few parts made before since, unless that is zero.
func newDatabase(log *transcript.Log, since time.Time) *database {
	return &database{parser: newParser(log), since: since, first: -1, open: map[int64]bool{}, owners: map[string]string{}}
}

// Read implements [transcript.StoreReader].
func (d *database) Read(db transcript.StoreFile, companion transcript.Companion, check bool) error {
	wal, err := companion(walSuffix)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return d.read(db, wal, check)
}

// read reads what is new in db and its write-ahead log, which may be nil.
func (d *database) read(db transcript.StoreFile, wal io.ReaderAt, check bool) error {
	d.snap.db, d.snap.wal = db, wal
	var known map[string]string
	after := d.last.rowid
	if check {
		after, known = d.first, maps.Clone(d.parser.ids)
	}
	remain := map[string]bool{} // the messages that still have their last part
	for more := true; more; {
		var rows []row
		err := d.consistently(func(ctx context.Context, conn *sql.DB) (err error) {
			rows, more, err = d.batch(ctx, conn, after)
			return err
		})
		if err != nil {
			return err
		}
		for _, r := range rows {
			delete(known, r.id)
			if d.take(r) && check {
				remain[r.message] = true
			}
		}
		if len(rows) > 0 {
			after = rows[len(rows)-1].rowid
		}
	}
	d.missing(known, remain)
	return nil
}

// missing reports calls whose row is gone from a step that is still there.
// Undo removes a step to its end, and deleting a session removes all.
func (d *database) missing(gone map[string]string, remain map[string]bool) {
	for _, part := range slices.Sorted(maps.Keys(gone)) {
		if id := gone[part]; id != "" && remain[d.owners[part]] {
			d.parser.log.Alter(id, "was removed")
		}
		delete(d.parser.ids, part)
		delete(d.owners, part)
	}
}

// take reads one row, and reports whether it ends a step.
func (d *database) take(r row) (endsStep bool) {
	part, _ := d.decoder.Decode(r.data)
	kind := part.Get("type").Str()
	// Parts' ids ascend, whereas row numbers are used again after a removal.
	if fresh := r.rowid > d.last.rowid || r.id > d.last.id; fresh {
		d.last = row{rowid: r.rowid, id: max(r.id, d.last.id)}
	} else if kind != "tool" && !d.open[r.rowid] {
		return kind == "step-finish"
	}
	d.parser.log.Line = int(r.rowid)
	if !part.IsObject() {
		d.parser.log.Damage(fmt.Sprintf("part %s is not a JSON object of at most %d MiB", r.id, maxPart>>20))
	}
	delete(d.open, r.rowid)
	if d.parser.part(r.id, r.session, time.UnixMilli(r.created).UTC(), part) {
		d.open[r.rowid] = true
	}
	if kind == "tool" {
		d.owners[r.id] = r.message
	}
	return kind == "step-finish"
}

// consistently runs a query until no checkpoint has disturbed it.
func (d *database) consistently(query func(context.Context, *sql.DB) error) (err error) {
	name, files, err := vfs.New(&d.snap)
	if err != nil {
		return err
	}
	defer files.Close()
	ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
	defer cancel()
	if _, err := d.snap.refresh(); err != nil {
		return err
	}
	for range attempts {
		conn, err := sql.Open("sqlite", "file:"+fileName+"?mode=ro&immutable=1&_pragma=temp_store(memory)&vfs="+name)
		if err != nil {
			return err
		}
		err = errors.Join(query(ctx, conn), conn.Close())
		if consistent, walErr := d.snap.refresh(); consistent || walErr != nil {
			return errors.Join(err, walErr)
		}
	}
	return errBusy
}

// batch returns the rows of open calls, and rows after the given one.
func (d *database) batch(ctx context.Context, conn *sql.DB, after int64) (rows []row, more bool, err error) {
	// A view of either name could lead to the tables that hold credentials.
	var tables int
	if err := conn.QueryRowContext(ctx, `SELECT count(*) FROM sqlite_schema WHERE name IN ('part', 'session')
		AND type = 'table' AND rootpage > 0`).Scan(&tables); err != nil {
		return nil, false, err
	} else if tables != 2 {
		return nil, false, transcript.ErrNoSessions
	}
	if after, err = d.resume(ctx, conn, after); err != nil {
		return nil, false, err
	}
	open, _ := json.Marshal(slices.Sorted(maps.Keys(d.open))) // numbers always encode
	const columns = `SELECT rowid, time_created, id, message_id, session_id,
		iif(octet_length(data) <= ?1, data, '') FROM part `
	const unended = columns + `WHERE rowid IN (SELECT value FROM json_each(?2)) AND rowid <= ?3`
	if rows, _, err = scan(ctx, conn, nil, unended, maxPart, string(open), after); err != nil {
		return nil, false, err
	}
	const later = columns + `WHERE rowid > ?2 ORDER BY rowid`
	if rows, more, err = scan(ctx, conn, rows, later, maxPart, after); err != nil {
		return nil, false, err
	}
	for _, r := range rows {
		if err := d.lookUp(ctx, conn, r.session); err != nil {
			return nil, false, err
		}
	}
	return rows, more, nil
}

// resume returns the row to read on from. That is an earlier one than asked for
// if rows were removed from the end, since their numbers are used again.
func (d *database) resume(ctx context.Context, conn *sql.DB, after int64) (int64, error) {
	var err error
	switch {
	case d.first < 0 && !d.since.IsZero():
		err = conn.QueryRowContext(ctx, `SELECT rowid FROM part WHERE time_created < ? ORDER BY rowid DESC LIMIT 1 OFFSET ?`,
			d.since.UnixMilli(), lookBack).Scan(&after)
	case d.first >= 0 && after == d.last.rowid:
		err = conn.QueryRowContext(ctx, `SELECT rowid FROM part WHERE rowid <= ? AND id <= ? ORDER BY rowid DESC LIMIT 1`,
			after, d.last.id).Scan(&after)
	}
	if errors.Is(err, sql.ErrNoRows) {
		after, err = 0, nil
	}
	after = max(after, 0)
	if err == nil && (d.first < 0 || after < d.first) {
		d.first = after
	}
	return after, err
}

func scan(ctx context.Context, conn *sql.DB, rows []row, query string, args ...any) (_ []row, more bool, _ error) {
	result, err := conn.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, false, err
	}
	defer result.Close()
	for n, size := 0, 0; result.Next(); n++ {
		if n >= batchRows || size >= batchBytes {
			return rows, true, nil
		}
		var r row
		if err := result.Scan(&r.rowid, &r.created, &r.id, &r.message, &r.session, &r.data); err != nil {
			return nil, false, err
		}
		rows, size = append(rows, r), size+len(r.data)
	}
	return rows, false, result.Err()
}

// lookUp learns the folder and the ancestors of a session.
func (d *database) lookUp(ctx context.Context, conn *sql.DB, id string) error {
	for id != "" {
		s, known := d.parser.sessions[id]
		if known {
			break
		}
		const query = `SELECT coalesce(parent_id, ''), directory FROM session WHERE id = ?`
		err := conn.QueryRowContext(ctx, query, id).Scan(&s.parent, &s.dir)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		d.parser.sessions[id], id = s, s.parent
	}
	return nil
}
