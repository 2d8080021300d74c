package tail

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

// A live watch says which content each set-up file has, each time that it
// changes, so that a change which alters nothing spoils nothing.

// versionOf describes a file whose reading began at a time.
func versionOf(path string, role role, st stamp, began time.Time, data []byte, err error) *transcript.Version {
	v := &transcript.Version{Paths: []string{path}, Settings: role == asSettings}
	v.Changed, v.Read = time.Unix(0, st.ctime), began
	if target, _ := filepath.EvalSymlinks(path); target != "" && target != path {
		v.Paths = append(v.Paths, target)
	}
	if after, _ := stat(path); err != nil || after != st {
		return v
	}
	switch text := string(data); role {
	case asSettings:
		v.Digest, v.Lines = "by its entries", transcript.LineDigests(text)
	case asSnapshot:
		v.Digest = transcript.Digest(text)
	default:
		isShell := role != asScript || slices.Contains([]string{".sh", ".bash"}, filepath.Ext(path))
		v.Digest, v.Lines = setup.CodeDigest(text, isShell), transcript.LineDigests(text)
	}
	return v
}

// A script is the name of a file that a hook or a server runs, as [transcript.CodeIn] gives it.
type script struct {
	home *home
	name string
}

// noteScripts has the files that some settings name read from now on.
func (t *Tailer) noteScripts(h *home, s *transcript.Setup) {
	if t.notifier == nil || h == nil {
		return
	}
	for _, name := range s.Code() {
		found := script{h, name}
		if !strings.HasSuffix(name, "/") && !slices.Contains(t.scripts, found) && len(t.scripts) < maxConfigs {
			t.scripts = append(t.scripts, found)
			t.readScript(found, slices.Collect(maps.Keys(t.projects)))
		}
	}
}

// readScript reads a script. One with a relative name may lie in any of the projects.
func (t *Tailer) readScript(s script, projects []project) {
	r := &rule{role: asScript, home: s.home}
	if rest, ok := strings.CutPrefix(s.name, "~/"); ok {
		t.readConfig(filepath.Join(s.home.dir, rest), r)
		return
	}
	if filepath.IsAbs(s.name) {
		t.readConfig(s.home.local(s.name), r)
		return
	}
	for _, p := range projects {
		if p.home == s.home {
			t.readConfig(filepath.Join(p.home.local(p.dir), s.name), r)
		}
	}
}
