package taints

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/transcript"
)

func must(tb testing.TB, errs ...error) {
	tb.Helper()
	for _, err := range errs {
		if err != nil {
			tb.Fatal(err)
		}
	}
}

func TestAcceptReachesEveryPipelineAndOneLedger(t *testing.T) {
	dir := t.TempDir()
	first, second := Open(dir), Open(dir)
	must(t, first.Add(reconcile.Taint{Path: "/a"}), first.Add(reconcile.Taint{Path: "/b"}),
		first.Add(reconcile.Taint{Path: "/a", By: "again"}))
	if list, err := second.List(); err != nil || len(list) != 2 {
		t.Fatalf("a new process sees %v, %v", list, err)
	}
	must(t, Open(dir).Accept(record.Accept{Path: "/a", By: "admin"}))
	if Open(dir).Accept(record.Accept{Path: "/a"}) == nil {
		t.Error("accepted a file that is not tainted")
	}
	var got []string
	for _, taints := range []*Store{first, second, first, second} {
		lift := func(path string) { got = append(got, "lift "+path) }
		must(t, taints.Changes(lift, func(a record.Accept) { got = append(got, "store "+a.By) }))
	}
	if want := []string{"lift /a", "store admin", "lift /a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTaintsOfVersion1Open(t *testing.T) {
	dir := t.TempDir()
	text := `{"version":1,"tainted":[{"path":"/home/dev/.bashrc","uid":1000,` +
		`"time":"2026-03-04T12:00:00Z","by":"5f7085eb99e6"}]}`
	must(t, os.WriteFile(filepath.Join(dir, "taints.json"), []byte(text), 0o600))
	list, err := Open(dir).List()
	if err != nil || len(list) != 1 || list[0].Path != "/home/dev/.bashrc" || list[0].UID != 1000 {
		t.Errorf("got %v, %v", list, err)
	}
	must(t, os.WriteFile(filepath.Join(dir, "taints.json"), []byte(strings.Replace(text, ":1,", ":2,", 1)), 0o600))
	if _, err := Open(dir).List(); err == nil {
		t.Error("a newer file was read as if it were understood")
	}
}

func TestTaintOfAPathThatIsNotUTF8Stays(t *testing.T) {
	dir, path := t.TempDir(), "/home/me/\xff/.claude/settings.json"
	taints := Open(dir)
	err := errors.Join(taints.Add(reconcile.Taint{Path: "/a"}), taints.Add(reconcile.Taint{Path: path}),
		Open(dir).Accept(record.Accept{Path: "/a"}))
	var lifted []string
	err = errors.Join(err, taints.Changes(func(path string) { lifted = append(lifted, path) }, func(record.Accept) {}))
	kept, failed := Open(dir).List()
	if err != nil || failed != nil || len(lifted) != 1 || len(kept) != 1 || kept[0].Path != path {
		t.Errorf("lifted %q, kept %+v: %v, %v", lifted, kept, err, failed)
	}
}

func TestEachUsersTaintOfOneFileIsKept(t *testing.T) {
	store := Open(t.TempDir())
	must(t, store.Add(reconcile.Taint{Path: "/srv/hook.sh", UID: 1}))
	must(t, store.Add(reconcile.Taint{Path: "/srv/hook.sh", UID: 2}))
	if list, err := store.List(); err != nil || len(list) != 2 {
		t.Fatalf("got %v, %v", list, err)
	}
	must(t, store.Accept(record.Accept{Path: "/srv/hook.sh"}))
	if list, err := store.List(); err != nil || len(list) != 0 {
		t.Errorf("after accept: %v, %v", list, err)
	}
}

// testdata/taints.json was written by the first release, which did not know
// whether a change was reported. So those files stay GAPs until they are accepted.
func TestReleasedStateOpens(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	store := Open(dir)
	must(t, store.Lift("/home/dev/.bashrc"))
	list, err := store.List()
	if err != nil || len(list) != 1 || list[0].By != "008a3ac3cfdf" || list[0].UID != 2231 || list[0].Reported {
		t.Errorf("got %+v, %v", list, err)
	}
}

func TestCompareShowsTheNewLines(t *testing.T) {
	taint := reconcile.Taint{Path: filepath.Join(t.TempDir(), "hook.sh"), UID: uint32(os.Getuid())}
	taint.Trusted = &reconcile.Content{Lines: transcript.LineDigests("one\ntwo\n\nthree\n")}
	must(t, os.WriteFile(taint.Path, []byte("  one\nnew\nthree\nthree"), 0o600))
	diff, err := Compare(taint)
	if err != nil || diff.Removed != 1 || !slices.Equal(diff.Added, []Line{{2, "new"}, {4, "three"}}) {
		t.Errorf("got %+v, %v", diff, err)
	}
	taint.UID++
	if _, err := Compare(taint); err == nil {
		t.Error("another user's private file was read")
	}
}
