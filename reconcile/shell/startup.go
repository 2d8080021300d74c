package shell

import (
	"encoding/base64"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/transcript"
)

// Limits on start-up files. Past maxFiles the oldest is forgotten.
const (
	maxFiles  = 256
	maxSkips  = 512 // places in one file that do not parse
	maxPieces = 64 * maxScript
)

// Startup holds the aliases and functions of start-up files and snapshots. A
// shell may or may not have loaded any of them. The zero value is empty.
type Startup struct {
	files    []*startupFile
	version  int
	preludes map[opening][]*plan
}

type startupFile struct {
	path, text  string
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
	if d.read == nil || d.env.Home != env.Home || d.env.Shell[0] != shell[0] || !maps.EqualFunc(d.env.StandIns, env.StandIns, slices.Equal) {
		d.env = Env{Home: env.Home, Shell: shell, StandIns: env.StandIns}
		r := newReader(&d.env, Indirect)
		r.file, r.posix = d.file.path, false
		r.script(d.body)
		d.read = r.plan
	}
	return d.read.fresh()
}

// Learn replaces what is known of one file. Programs are the names defined in
// it that hide an installed program.
func (s *Startup) Learn(path, text string, programs []string) {
	if slices.ContainsFunc(s.files, func(f *startupFile) bool {
		return f.path == path && f.text == text && slices.Equal(f.programs, programs)
	}) {
		return
	}
	s.Forget(path)
	if len(s.files) == maxFiles {
		s.files = slices.Delete(s.files, 0, 1)
	}
	f := &startupFile{path: path, text: text, programs: programs, definitions: map[string][]*definition{}}
	f.scan(strings.ToValidUTF8(text, "?"), 0)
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

// scan finds the definitions in text, and goes on after what does not parse.
func (f *startupFile) scan(text string, depth int) {
	for skips, budget := 0, maxPieces; text != "" && skips < maxSkips && budget > 0 && depth < maxDepth; skips++ {
		bash, err := f.scanAs(text, syntax.LangBash, depth)
		if err == nil {
			return
		}
		zsh, err := f.scanAs(text[bash:], syntax.LangZsh, depth)
		if err == nil {
			return
		}
		budget -= len(text)
		if text = text[bash+zsh:]; zsh == 0 {
			text = f.skip(text)
		}
	}
}

// scanAs reads statements until an error, and returns where the last one ended.
func (f *startupFile) scanAs(text string, lang syntax.LangVariant, depth int) (int, error) {
	stmts, end, err := Statements(text, lang)
	for _, s := range stmts {
		syntax.Walk(s, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.FuncDecl:
				for _, name := range functionNames(n) {
					f.define(name, source(text, n.Body), false)
				}
			case *syntax.CallExpr:
				f.scanCall(n.Args, depth)
			}
			return true
		})
	}
	return end, err
}

// skip passes over the first line, or the whole function that it opens.
func (f *startupFile) skip(text string) string {
	line, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\r\n;"), "\n")
	if stmts, err := parse(line + "\n:\n}"); err == nil && len(stmts) == 1 {
		if decl, ok := stmts[0].Cmd.(*syntax.FuncDecl); ok {
			for _, name := range functionNames(decl) {
				f.define(name, "", false)
			}
			if _, after, ok := strings.Cut(rest, "\n}\n"); ok {
				return after
			}
		}
	}
	return rest
}

func (f *startupFile) scanCall(args []*syntax.Word, depth int) {
	for len(args) > 1 {
		name, _ := literal(args[0])
		args = args[1:]
		switch name {
		case "builtin", "command":
			continue
		case "alias":
			for _, arg := range args {
				f.scanAlias(arg)
			}
		case "eval":
			if texts, all := literals(args); all {
				f.scan(strings.TrimPrefix(strings.Join(texts, " "), "-- "), depth+1)
			} else if text, ok := decoded(args[0]); ok {
				f.scan(text, depth+1)
			}
		}
		return
	}
}

func (f *startupFile) scanAlias(arg *syntax.Word) {
	text, whole := literal(arg)
	if !whole { // its value is computed as the file runs
		text, _ = literal(&syntax.Word{Parts: arg.Parts[:1]})
	}
	if name, body, ok := strings.Cut(text, "="); ok && whole {
		f.define(name, body+aliasArguments, true)
	} else if ok {
		f.define(name, "", true)
	}
}

// decoded returns the text that "$(echo BASE64 | base64 -d)" gives.
func decoded(w *syntax.Word) (string, bool) {
	var argvs [][]string
	eachCall([]*syntax.Stmt{{Cmd: &syntax.CallExpr{Assigns: []*syntax.Assign{{Value: w}}}}}, func(call *syntax.CallExpr) {
		argv, _ := literals(call.Args)
		argvs = append(argvs, argv)
	})
	if len(argvs) != 2 || len(argvs[0]) < 2 || !isDecoder(argvs[1]) {
		return "", false
	}
	text, err := base64.StdEncoding.DecodeString(argvs[0][len(argvs[0])-1])
	return string(text), err == nil
}

// isDecoder reports whether argv is the filter with which the snapshots of
// Claude Code 1.0 to 2.1 unpack their functions.
func isDecoder(argv []string) bool {
	return len(argv) == 2 && path.Base(argv[0]) == "base64" && (argv[1] == "-d" || argv[1] == "--decode")
}

func (f *startupFile) define(name, body string, alias bool) {
	// The last definitions are the ones that count.
	known := f.definitions[name]
	f.definitions[name] = append(known[max(0, len(known)-maxTries+1):], &definition{file: f, name: name, body: body, alias: alias})
}
