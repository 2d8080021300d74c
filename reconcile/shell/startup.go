package shell

import (
	"maps"
	"path"
	"slices"

	"tracekit/transcript"
)

// maxFiles bounds the start-up files. Past it the oldest snapshot is forgotten.
const maxFiles = 256

// Startup holds the aliases and functions of start-up files and snapshots. A
// shell may or may not have loaded any of them. The zero value is empty.
type Startup struct {
	files    []*startupFile
	version  int
	preludes map[opening][]*plan
}

type startupFile struct {
	path, text  string
	role        transcript.ShellRole
	programs    []string
	definitions map[string][]*definition
}

// A definition is one alias or function.
type definition struct {
	file  *startupFile
	name  string
	key   string // its digest, once that is needed
	body  string // a script; empty if it does not parse
	alias bool

	read *plan // of body, as the shell in env reads it
	env  Env
}

// plan returns the plan of the body, with nothing seen yet.
func (d *definition) plan(env *Env) *plan {
	shell := []string{invoke(env.Shell).name}
	sameShell := d.read != nil && d.env.Home == env.Home && d.env.Shell[0] == shell[0]
	sameStandIns := maps.EqualFunc(d.env.StandIns, env.StandIns, slices.Equal)
	if !sameShell || !sameStandIns || !maps.EqualFunc(d.env.Guards, env.Guards, slices.Equal) {
		d.env = Env{Home: env.Home, Shell: shell, StandIns: env.StandIns, Guards: env.Guards}
		r := newReader(&d.env, Indirect)
		r.file, r.posix = d.file.path, false
		r.script(d.body)
		d.read = r.plan
	}
	return d.read.fresh()
}

// Learn replaces what is known of one file.
func (s *Startup) Learn(path string, setup *transcript.Setup) {
	s.Forget(path)
	if len(s.files) == maxFiles {
		oldest := max(0, slices.IndexFunc(s.files, func(f *startupFile) bool { return f.role == transcript.Snapshot }))
		s.files = slices.Delete(s.files, oldest, oldest+1)
	}
	f := &startupFile{path: path, text: setup.Shell, role: setup.Role, programs: setup.Programs}
	f.definitions = map[string][]*definition{}
	for _, d := range setup.Definitions {
		def := &definition{file: f, name: d.Name, body: d.Body, alias: d.Alias}
		if d.Alias && d.Body != "" {
			def.body += aliasArguments
		}
		// The last definitions are the ones that count.
		known := f.definitions[d.Name]
		f.definitions[d.Name] = append(known[max(0, len(known)-maxTries+1):], def)
	}
	s.files = append(s.files, f)
	s.version++
}

// Definitions returns the digests of a file's aliases and functions.
func (s *Startup) Definitions(path string) (digests []string) {
	for _, f := range s.files {
		if f.path != path {
			continue
		}
		for _, defs := range f.definitions {
			for _, def := range defs {
				digests = append(digests, def.digest())
			}
		}
	}
	slices.Sort(digests)
	return digests
}

func (d *definition) digest() string {
	if d.key == "" {
		d.key = transcript.Digest(d.name, d.body)
	}
	return d.key
}

// Forget drops a file. A Check that has met its definitions keeps them.
func (s *Startup) Forget(path string) {
	s.preludes = nil
	s.files = slices.DeleteFunc(s.files, func(f *startupFile) bool { return f.path == path })
}

// isDecoder reports whether argv is the filter with which the snapshots of
// Claude Code 1.0 to 2.1 unpack their functions.
func isDecoder(argv []string) bool {
	return len(argv) == 2 && path.Base(argv[0]) == "base64" && (argv[1] == "-d" || argv[1] == "--decode")
}
