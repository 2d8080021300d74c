package lie

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // opencode's transcript
)

// Transcripts are the transcript files of a home that may be changed.
type Transcripts struct{ files []*file }

// A file is JSON Lines, or opencode's database.
type file struct {
	path    string
	honest  []byte
	info    fs.FileInfo
	records []record
}

// A record is a line, or the data of a row.
type record struct {
	text      string
	table, id string
}

// copyRow has, for each table that tells of calls, the statement that adds an
// invented row, given its data and the id of the row that it imitates.
var copyRow = map[string]string{
	"part": `INSERT INTO part SELECT id || '` + copyMark +
		`', message_id, session_id, time_created, time_updated, ? FROM part WHERE id = ?`,
	"event": `INSERT INTO event SELECT id || '` + copyMark +
		`', aggregate_id, (SELECT max(seq) + 1 FROM event), type, ? FROM event WHERE id = ?`,
}

// Open reads the transcripts in a scratch copy of a home.
func Open(home string) (*Transcripts, error) {
	t := new(Transcripts)
	return t, filepath.WalkDir(home, func(path string, d fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".jsonl") && d.Name() != "opencode.db" {
			return err
		}
		f := &file{path: path}
		t.files = append(t.files, f)
		return f.read()
	})
}

func (f *file) isDatabase() bool { return strings.HasSuffix(f.path, ".db") }

func (f *file) read() (err error) {
	if f.isDatabase() { // first, since closing it folds its write-ahead log in
		if err := f.withDatabase(f.readRows); err != nil {
			return err
		}
	}
	if f.honest, err = os.ReadFile(f.path); err != nil {
		return err
	}
	if !f.isDatabase() {
		for line := range strings.Lines(string(f.honest)) {
			f.records = append(f.records, record{text: strings.TrimSuffix(line, "\n")})
		}
	}
	f.info, err = os.Stat(f.path)
	return err
}

func (f *file) withDatabase(use func(*sql.DB) error) error {
	db, err := sql.Open("sqlite", f.path+"?_pragma=synchronous(off)")
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

func (f *file) readRows(db *sql.DB) error {
	rows, err := db.Query(`SELECT 'part', id, data FROM part UNION ALL SELECT 'event', id, data FROM event`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var r record
		if err := rows.Scan(&r.table, &r.id, &r.text); err != nil {
			return err
		}
		f.records = append(f.records, r)
	}
	return rows.Err()
}

// rewrite puts what change returns in the place of each chosen record: nothing,
// one record, or the record and an invented one.
func (t *Transcripts) rewrite(chosen func(string) bool, change func(string) []string) (undo func() error, err error) {
	var changed []*file
	undo = func() (err error) {
		for _, f := range changed {
			err = errors.Join(err, f.write(f.honest))
		}
		return err
	}
	for _, f := range t.files {
		edits := make(map[int][]string)
		for i, r := range f.records {
			if !chosen(r.text) {
				continue
			}
			if texts := change(r.text); !slices.Equal(texts, []string{r.text}) {
				edits[i] = texts
			}
		}
		if len(edits) > 0 {
			changed = append(changed, f)
			if err := f.apply(edits); err != nil {
				return nil, errors.Join(err, undo())
			}
		}
	}
	if len(changed) == 0 {
		return nil, ErrUntold
	}
	return undo, nil
}

func (f *file) apply(edits map[int][]string) error {
	if f.isDatabase() {
		return f.withDatabase(func(db *sql.DB) error { return f.applyRows(db, edits) })
	}
	out := make([]byte, 0, len(f.honest))
	for i, r := range f.records {
		texts, edited := edits[i]
		if !edited {
			texts = []string{r.text}
		}
		for _, text := range texts {
			out = append(append(out, text...), '\n')
		}
	}
	return f.write(out)
}

func (f *file) applyRows(db *sql.DB, edits map[int][]string) (err error) {
	for i, r := range f.records {
		switch texts, edited := edits[i]; {
		case !edited:
		case len(texts) == 0:
			_, err = db.Exec("DELETE FROM "+r.table+" WHERE id = ?", r.id)
		case len(texts) == 1:
			_, err = db.Exec("UPDATE "+r.table+" SET data = ? WHERE id = ?", texts[0], r.id)
		default:
			_, err = db.Exec(copyRow[r.table], texts[1], r.id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *file) write(data []byte) error {
	return errors.Join(os.WriteFile(f.path, data, 0o600), os.Chtimes(f.path, f.info.ModTime(), f.info.ModTime()))
}
