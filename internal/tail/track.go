package tail

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// maxActive is how many transcripts are held open with their calls. The one that
// changed longest ago makes room, and counts as backlog if it changes again.
const maxActive = 512

// packedExt ends the name of a transcript that its agent has compressed.
const packedExt = ".zst"

// stem is the name under which a transcript is tracked: the same when it is
// compressed, and for each file of a store.
func stem(path string) string {
	for _, suffix := range suffixes() {
		path = strings.TrimSuffix(path, suffix)
	}
	return path
}

// current returns the path that now holds the transcript with that stem.
func current(stem string) (string, stamp, error) {
	st, err := stat(stem)
	if err != nil {
		if st, err := stat(stem + packedExt); err == nil {
			return stem + packedExt, st, nil
		}
	}
	return stem, st, err
}

// noteBacklog records the transcripts found without reading them. A store is
// left to be read, since its reader passes over what is old.
func (t *Tailer) noteBacklog(since time.Time) {
	for path, r := range t.found {
		if r.role != asTranscript {
			continue
		}
		name := stem(path)
		now, st, err := current(name)
		f := &file{t: t, rule: r, path: now, oldTime: since}
		if err == nil && (since.IsZero() || st.ctime < since.UnixNano()) && !namesStore(name) {
			f.stamp = st
			f.markOld(t.started)
			delete(t.found, path)
		} else if f.oldTime.IsZero() {
			f.oldTime = t.started
		}
		t.files[name] = f
	}
}

// A visit is a transcript to look at, with what orders it among the others.
type visit struct {
	file  *file
	path  string
	stamp stamp
	began time.Time
	born  int64
}

// readTranscripts reads the transcripts among found, and those with a check due.
func (t *Tailer) readTranscripts(found map[string]*rule) error {
	stems := map[string]*rule{}
	for path, r := range found {
		if r.role == asTranscript {
			stems[stem(path)] = r
		}
	}
	now := time.Now()
	for _, f := range t.active {
		if due := f.due(); !due.IsZero() && !due.After(now) {
			stems[stem(f.path)] = f.rule
		}
	}
	var errs []error
	for _, v := range t.plan(stems) {
		if err := v.file.update(v.path, v.stamp); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", v.path, err))
		}
		t.keep(v.file)
	}
	for _, f := range t.active {
		if due := f.due(); !due.IsZero() {
			t.notifier.wakeAt(due)
		}
	}
	t.restIdle(now)
	if len(t.found) > 0 { // the subagents of a file that was named
		found, t.found = t.found, map[string]*rule{}
		errs = append(errs, t.readTranscripts(found))
	}
	return errors.Join(errs...)
}

// plan pairs each stem with its file, which follows a rename. Subagents come
// before their parent ends its turn, and an original before its fork.
func (t *Tailer) plan(stems map[string]*rule) []visit {
	var visits []visit
	left := map[inode]*file{} // files that are no longer at their path
	for name := range stems {
		path, st, _ := current(name)
		f := t.files[name]
		if f != nil && f.stamp.ino != 0 && f.stamp.inode != st.inode {
			left[f.stamp.inode] = f
		}
		visits = append(visits, visit{file: f, path: path, stamp: st})
	}
	renamed := map[*file]bool{}
	for i, v := range visits {
		if f := left[v.stamp.inode]; f != nil && v.file == nil && !renamed[f] && f.is(v.stamp) {
			delete(t.files, stem(f.path))
			f.rule, visits[i].file, renamed[f] = stems[stem(v.path)], f, true
		}
	}
	var planned []visit
	for _, v := range visits {
		if v.file == nil || renamed[v.file] && v.file.stamp.inode != v.stamp.inode {
			if v.stamp.ino == 0 || v.stamp.mode.IsDir() {
				continue
			}
			v.file = &file{t: t, rule: stems[stem(v.path)], path: v.path}
			if t.endsBefore(v) {
				continue
			}
		}
		t.files[stem(v.path)] = v.file
		if v.file.reader == nil && len(visits) > 1 && v.stamp.mode.IsRegular() && v.file.stamp != v.stamp {
			v.began, v.born = t.peekTime(v.file.rule, v.path, v.stamp.size, false), min(birth(v.path), v.stamp.mtime)
		}
		planned = append(planned, v)
	}
	slices.SortFunc(planned, func(a, b visit) int {
		return cmp.Or(
			cmp.Compare(strings.Count(b.path, "/"), strings.Count(a.path, "/")),
			a.began.Compare(b.began), cmp.Compare(a.born, b.born), cmp.Compare(a.path, b.path))
	})
	return planned
}

func birth(path string) int64 {
	var st unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_BTIME, &st) != nil || st.Mask&unix.STATX_BTIME == 0 {
		return math.MaxInt64
	}
	return st.Btime.Sec*1e9 + int64(st.Btime.Nsec)
}

// keep puts a file that is being followed last among the active ones.
func (t *Tailer) keep(f *file) {
	t.active = slices.DeleteFunc(t.active, func(other *file) bool { return other == f })
	switch {
	case f.reader == nil:
	case t.notifier == nil:
		f.release()
	default:
		t.active = append(t.active, f)
		if len(t.active) > maxActive {
			t.active[0].markOld(time.Now())
			t.active[0].release()
			t.active = t.active[1:]
		}
	}
}
