package recovery_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tracekit/internal/record"
	"tracekit/pipeline/live"
	"tracekit/pipeline/livetest"
	"tracekit/pipeline/recovery"
)

// recordIn starts a watch that records in dir.
func recordIn(host *livetest.Host, dir string) (stop func(), err error) {
	r, err := live.Record(host.Options(), dir, func(*record.Record) {})
	if err != nil {
		return nil, err
	}
	done := make(chan error)
	go func() { done <- r.Run() }()
	return func() {
		r.Stop()
		<-done
	}, nil
}

// killIn stops a watch, and leaves its ledger as a kill would have.
func killIn(t *testing.T, dir string, stop func()) {
	synctest.Wait()
	must(t, os.CopyFS(dir+".killed", os.DirFS(dir)), os.Chmod(dir+".killed", 0o700))
	stop()
	must(t, os.RemoveAll(dir), os.Rename(dir+".killed", dir))
	files, _ := filepath.Glob(dir + "/*")
	for _, file := range files {
		must(t, os.Chmod(file, 0o700))
	}
}

func stored(t *testing.T, dir string) map[string][]string {
	lines := map[string][]string{}
	must(t, record.Read(dir, func(r *record.Record) error {
		lines[r.Type] = append(lines[r.Type], string(r.Raw))
		return nil
	}))
	return lines
}

func TestFinishJudgesWhatAKilledWatchLeft(t *testing.T) {
	for name, c := range map[string]struct {
		before time.Duration
		after  func(*livetest.Host)
		want   []string
	}{
		"at once":          {want: []string{"command make one", "command make two", "unreported curl x"}},
		"after milestones": {before: time.Hour, want: []string{"command make one", "command make two", "unreported curl x"}},
		"with no transcript left": {
			after: (*livetest.Host).RemoveTranscripts,
			want:  []string{"command make one", "command make two"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				host, dir := new(livetest.Host), filepath.Join(t.TempDir(), "ledger")
				stop, err := recordIn(host, dir)
				must(t, err)
				agent := host.StartAgent()
				agent.Run("make one")
				for range 3 {
					time.Sleep(c.before / 30)
					agent.EndTurn()
				}
				agent.Run("make two")
				agent.Hide("curl x")
				time.Sleep(time.Second)
				must(t, recovery.FinishWith(dir, host.Dial)) // it is alive
				killIn(t, dir, stop)
				if c.after != nil {
					c.after(host)
				}
				must(t, recovery.FinishWith(dir, host.Dial), recovery.FinishWith(dir, host.Dial))
				lines := stored(t, dir)
				all := lastVerdicts(t, lines["verdict"])
				judged := slices.DeleteFunc(slices.Clone(all), func(v string) bool { return strings.HasPrefix(v, "not-watching") })
				if !slices.Equal(judged, c.want) || !strings.Contains(fmt.Sprint(all), "curl x") {
					t.Errorf("got %q, want %q", all, c.want)
				}
				if len(lines["blind"]) != 1 || len(lines["start"]) != 2 || len(lines["stop"]) != 2 {
					t.Errorf("got %q, %q and %q", lines["blind"], lines["start"], lines["stop"])
				}
			})
		})
	}
}
