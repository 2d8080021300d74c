package opencode

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/agent/internal/formattest"
	"tracekit/transcript"
)

// A store is a database in WAL mode, with a writer that stays connected.
type store struct {
	*testing.T
	formattest.Story
	path   string
	writer *sql.DB
	reader *database
}

func newStore(t *testing.T, since time.Time) *store {
	s := &store{T: t, path: filepath.Join(t.TempDir(), "opencode.db")}
	s.writer, _ = sql.Open("sqlite",
		s.path+"?_pragma=journal_mode(wal)&_pragma=synchronous(off)&_pragma=wal_autocheckpoint(40)")
	s.writer.SetMaxOpenConns(1)
	t.Cleanup(func() { s.writer.Close() })
	s.exec(`CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text);
		CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, data text);
		INSERT INTO session VALUES ('s', NULL, '/p'), ('child', 's', '/p'), ('fork', NULL, '/p')`)
	s.reader = newDatabase(s.Log(s.path), since)
	return s
}

func (s *store) exec(query string, args ...any) {
	if _, err := s.writer.Exec(query, args...); err != nil {
		s.Error(err)
	}
}

func (s *store) put(n int, session, data string) {
	s.exec(`INSERT INTO part VALUES (?, 'm', ?, ?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data`,
		fmt.Sprintf("prt_%06d", n), session, 1_000_000_000_000+n, data)
}

func (s *store) read(check bool) error {
	db, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer db.Close()
	var wal io.ReaderAt
	if f, err := os.Open(s.path + "-wal"); err == nil {
		defer f.Close()
		wal = f
	}
	return s.reader.read(db, wal, check)
}

func (s *store) expect(check bool, want ...string) {
	s.Helper()
	s.Entries = nil
	if err := s.read(check); err != nil {
		s.Fatal(err)
	}
	s.Expect(s.T, want...)
}

func tool(id, name, input, state string) string {
	return fmt.Sprintf(`{"type":"tool","callID":%q,"tool":%q,"state":{"input":%s,%s}}`, id, name, input, state)
}

func bash(id, command string, exit int) string {
	return tool(id, "bash", fmt.Sprintf(`{"command":%q}`, command),
		fmt.Sprintf(`"status":"completed","metadata":{"exit":%d},"time":{"start":%d,"end":2e12}`, exit,
			2_000_000_000_000-len(command)))
}

const stop = `{"type":"step-finish","reason":"stop"}`

func TestCallIsUpdatedInPlace(t *testing.T) {
	s := newStore(t, time.Time{})
	s.put(1, "child", tool("a", "bash", "{}", `"status":"pending"`))
	s.put(2, "child", stop)
	s.expect(false)
	s.put(1, "child", tool("a", "bash", `{"command":"ls"}`, `"status":"running"`))
	s.expect(false, "a shell <ls> open")
	s.exec("PRAGMA wal_checkpoint(TRUNCATE)")
	s.put(1, "child", bash("a", "ls", 2))
	s.put(3, "s", stop)
	s.expect(false, "a shell <ls> exited 2", "turn ended")
	if c := s.Call("a"); c.Session != "s" || c.Cwd != "/p" {
		t.Errorf("call is %+v", c)
	}
	s.writer.Close()
	s.expect(true)
	if left, _ := filepath.Glob(s.path + "-*"); len(left) > 0 {
		t.Errorf("reading left %v", left)
	}
}

func TestKindsAndOutcomes(t *testing.T) {
	s := newStore(t, time.Time{})
	for i, data := range []string{
		tool("a", "edit", `{"filePath":"f"}`, `"status":"error","error":"Could not find oldString"`),
		tool("b", "bash", `{"command":"x"}`, `"status":"error","error":"The user has specified a rule which"`),
		tool("c", "bash", `{"command":"x"}`, `"status":"error","error":"Tool execution aborted"`),
		tool("d", "apply_patch", `{"patchText":"*** Delete File: f"}`, `"status":"completed"`),
		tool("e", "notes_save", `{"name":"n"}`, `"status":"completed"`),
		`{"type":"text","synthetic":true,"text":"The following tool was executed by the user"}`,
		tool("f", "bash", `{"command":"x"}`, `"status":"completed","metadata":{"exit":null}`),
		bash("g", "ls", 0), bash("g", "pwd", 0), "junk",
	} {
		s.put(i, "s", data)
	}
	s.put(20, "fork", bash("g", "ls", 0))
	s.expect(true, "a file /p/f failed", "b shell <x> denied", "c shell <x> interrupted",
		"d file /p/f removed succeeded", "e mcp [n] succeeded",
		"f shell <x> ran typed", "g shell <ls> exited 0", "g#prt_000008 shell <pwd> exited 0",
		"part prt_000009 is not a JSON object of at most 128 MiB")
	s.expect(true)
}

func TestUndoIsNotAlteredButEditsAre(t *testing.T) {
	s := newStore(t, time.Time{})
	s.put(1, "s", bash("a", "ls", 1))
	s.put(2, "s", bash("b", "pwd", 0))
	s.put(3, "s", stop)
	s.put(4, "s", bash("c", "id", 0))
	s.exec("UPDATE part SET message_id = 'undone' WHERE rowid = 4")
	s.expect(true, "a shell <ls> exited 1", "b shell <pwd> exited 0", "turn ended", "c shell <id> exited 0")
	s.exec("DELETE FROM part WHERE rowid = 4")
	s.put(5, "s", bash("d", "date", 0)) // in the same row
	s.expect(false, "d shell <date> exited 0")
	s.expect(true)
	s.put(1, "s", bash("a", "ls", 0))
	s.exec("DELETE FROM part WHERE rowid = 2")
	s.expect(true, "a shell <ls> exited 1 CONFLICT one record says exit status 1, another 0", "call b was removed")
}

func TestOldPartsAreLeftOut(t *testing.T) {
	s := newStore(t, time.UnixMilli(1e12+400))
	for i := range 402 {
		s.put(i, "s", bash(fmt.Sprint("c", i), "ls", 0))
	}
	if err := s.read(true); err != nil || len(s.Entries) != 2*(lookBack+2) {
		t.Errorf("got %d entries and %v", len(s.Entries), err)
	}
}

func TestReadWhileWrittenAndCheckpointed(t *testing.T) {
	const n = batchRows + 200
	s := newStore(t, time.Time{})
	done := make(chan struct{})
	go func() {
		defer close(done)
		for i := range n {
			s.put(i, "s", bash(fmt.Sprint("c", i), strings.Repeat("x", i*7%5000), i%200))
		}
	}()
	for writing := true; writing; {
		select {
		case <-done:
			writing = false
		default:
		}
		if err := s.read(false); err != nil && (!writing || !errors.Is(err, errBusy)) {
			t.Fatal(err)
		}
	}
	if err := s.read(true); err != nil || len(s.Entries) != 2*n {
		t.Fatalf("got %d entries and %v", len(s.Entries), err)
	}
	for i := range n {
		if c := s.Entries[2*i+1].Call; c.Exit != i%200 || len(c.Command) != i*7%5000 {
			t.Fatalf("call %d is %s, exit %d", i, c.ID, c.Exit)
		}
	}
}

func TestTornLogGivesTheCommitsBeforeTheTear(t *testing.T) {
	s := newStore(t, time.Time{})
	s.exec("PRAGMA wal_checkpoint(TRUNCATE)")
	var ends []int
	var wal []byte
	for i := range 5 {
		s.put(i, "s", bash(fmt.Sprint("c", i), "ls", 0))
		wal, _ = os.ReadFile(s.path + "-wal")
		ends = append(ends, len(wal))
	}
	db, err := os.Open(s.path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	rng := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		at := rng.IntN(len(wal))
		flipped := bytes.Clone(wal)
		flipped[at] ^= 1
		whole, _ := slices.BinarySearch(ends, at+1)
		for _, torn := range [][]byte{wal[:at], flipped} {
			var story formattest.Story
			if err := newDatabase(story.Log(""), time.Time{}).
				read(db, bytes.NewReader(torn), true); err != nil || len(story.Entries) != 2*whole {
				t.Fatalf("torn at %d of %v: %d entries and %v", at, ends, len(story.Entries), err)
			}
		}
	}
}

func TestViewCannotLeadToCredentials(t *testing.T) {
	s := newStore(t, time.Time{})
	s.exec(`ALTER TABLE part RENAME TO credential; CREATE VIEW part AS SELECT rowid, * FROM credential`)
	if err := s.read(true); !errors.Is(err, transcript.ErrNoSessions) {
		t.Errorf("error is %v", err)
	}
}

func FuzzEventDump(f *testing.F) {
	formattest.Fuzz(f, Agent(), `{"type":"session.created.1","data":{"info":{"id":"s","parentID":"s"}}}`,
		`{"type":"message.part.updated.1","data":{"part":{"id":"p","sessionID":"s",`+bash("a", "ls", 0)[1:]+`}}`)
}

// FuzzLogFrames gives its frames true salts and checksums, which chance would not.
func FuzzLogFrames(f *testing.F) {
	f.Add(uint32(512), []byte("\x00\x00\x00\x01\x00\x00\x00\x02page"), int64(700))
	f.Fuzz(func(t *testing.T, pageSize uint32, frames []byte, offset int64) {
		var s snapshot
		wal := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(nil, walMagic<<32), pageSize)
		wal = append(wal, make([]byte, 12)...)
		sum := s.checksum([2]uint32{}, wal)
		seal := func() { wal = binary.BigEndian.AppendUint64(wal, uint64(sum[0])<<32|uint64(sum[1])) }
		seal()
		for frame := range slices.Chunk(frames[:min(len(frames), 256)], 12) {
			frame = slices.Concat(frame, make([]byte, 8+min(pageSize, 1<<16)))
			page := frame[8:][:min(pageSize, 1<<16)]
			sum, wal = s.checksum(s.checksum(sum, frame[:8]), page), slices.Concat(wal, frame[:8], make([]byte, 8))
			seal()
			wal = append(wal, page...)
		}
		db, err := os.Open(os.DevNull)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		s.db, s.wal = db, bytes.NewReader(wal)
		if _, err := s.refresh(); err != nil || s.end > int64(len(wal)) {
			t.Fatalf("the last commit ends at %d of %d: %v", s.end, len(wal), err)
		}
		_, _ = s.ReadAt(make([]byte, 100), max(offset, 0)) // any result but a panic
	})
}
