package setup

import (
	"encoding/base64"
	"errors"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"tracekit/transcript"
)

// StartupFiles returns the glob patterns of the files that bash and zsh read
// when they start: in the home, and for the whole system.
func StartupFiles() (home, system []string) {
	return []string{".{bashrc,bash_profile,bash_login,profile,bash_aliases,zshrc,zshenv,zprofile,zlogin}"},
		[]string{"/etc/{profile,bash.bashrc,bashrc,profile.d/*.sh}", "/etc/{zsh/,}{zshenv,zprofile,zshrc}"}
}

// A Script is what a shell start-up file or snapshot defines.
type Script struct {
	// Text is the file, with the values of secrets blanked and encoded
	// definitions decoded.
	Text string
	// Names are its functions and aliases, sorted.
	Names []string
	// Sources are the absolute paths that it sources by a literal name.
	Sources []string
	// Folders are those whose files it sources in a loop.
	Folders []string
	// Path holds the folders that it puts on PATH.
	Path []string
}

// maxNesting is how deep a script's syntax may go, since reading it recurses.
const maxNesting = 2000

var errTooDeep = errors.New("nested too deeply for a start-up file")

// A shallowReader stops the parser that reads from it once that has recursed
// too far, which the parser has no limit of its own for.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if runtime.Callers(8*maxNesting, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(p)
}

// Shell reads a start-up file or snapshot without running it. What follows a
// syntax error is kept as text but not understood.
func Shell(name, text, home string) (*Script, error) {
	text = decodeDefinitions(text)
	lang := syntax.LangBash
	if base := path.Base(name); strings.HasPrefix(strings.TrimPrefix(base, "."), "z") || strings.Contains(base, "zsh") {
		lang = syntax.LangZsh
	}
	w := walker{vars: map[string]string{"HOME": home, "PATH": ""}}
	parser := syntax.NewParser(syntax.Variant(lang))
	tooDeep := false
	// The sequence ends by itself after an error, and may not be broken off.
	for stmt, err := range parser.StmtsSeq(shallowReader{strings.NewReader(text)}) {
		if tooDeep = tooDeep || errors.Is(err, errTooDeep) || err == nil && !shallow(stmt); err == nil && !tooDeep {
			syntax.Walk(stmt, w.visit)
		}
	}
	if tooDeep {
		return nil, errTooDeep
	}
	slices.Sort(w.Names)
	w.Names = slices.Compact(w.Names)
	w.Text = blank(text, w.secrets)
	return &w.Script, nil
}

// shallow reports whether a tree is within maxNesting. A long chain of operators
// is deep, although the parser builds it in a loop.
func shallow(tree syntax.Node) bool {
	depth := 0
	syntax.Walk(tree, func(node syntax.Node) bool {
		if depth > maxNesting {
			return false
		}
		if depth++; node == nil {
			depth -= 2
		}
		return true
	})
	return depth <= maxNesting
}

type walker struct {
	Script
	vars    map[string]string
	secrets []*syntax.Word
}

func (w *walker) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.FuncDecl:
		if n.Name != nil {
			w.Names = append(w.Names, n.Name.Value)
		}
	case *syntax.ForClause:
		w.loop(n)
	case *syntax.Assign:
		w.assign(n)
	case *syntax.CallExpr:
		if len(n.Args) < 2 {
			break
		}
		switch strings.TrimPrefix(n.Args[0].Lit(), `\`) {
		case ".", "source":
			if name := w.literal(n.Args[1]); path.IsAbs(name) {
				w.Sources = append(w.Sources, path.Clean(name))
			}
		case "alias":
			for _, arg := range n.Args[1:] {
				if name, _, ok := strings.Cut(w.literal(arg), "="); ok {
					w.Names = append(w.Names, name)
				}
			}
		}
	}
	return true
}

// loop notes the folder of "for f in DIR/*; do . $f; done".
func (w *walker) loop(n *syntax.ForClause) {
	list, ok := n.Loop.(*syntax.WordIter)
	sources := false
	syntax.Walk(n, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 1 {
			sources = sources || call.Args[0].Lit() == "." || call.Args[0].Lit() == "source"
		}
		return !sources
	})
	for i := 0; ok && sources && i < len(list.Items); i++ {
		if dir, name := path.Split(w.literal(list.Items[i])); path.IsAbs(dir) && strings.Contains(name, "*") {
			w.Folders = append(w.Folders, path.Clean(dir))
		}
	}
}

func (w *walker) assign(a *syntax.Assign) {
	if a.Name == nil || a.Value == nil {
		return
	}
	name, value := a.Name.Value, w.literal(a.Value)
	switch {
	case name == "PATH":
		w.Path = append(w.Path, slices.DeleteFunc(strings.Split(value, ":"), func(dir string) bool { return !path.IsAbs(dir) })...)
	case secret(name, value):
		w.secrets = append(w.secrets, a.Value)
	case value != "" && len(value) < 4096:
		w.vars[name] = value
	}
}

// literal expands a word from the variables assigned so far. It returns "" for
// one that needs a command run.
func (w *walker) literal(word *syntax.Word) (s string) {
	plain := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch n := node.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.ParamExp:
			plain = plain && n.Param != nil && n.Repl == nil && n.Slice == nil && n.Index == nil && n.Flags == nil &&
				(n.Exp == nil || n.Exp.Op == syntax.DefaultUnsetOrNull || n.Exp.Op == syntax.DefaultUnset)
		default:
			plain = false
		}
		return plain
	})
	if plain {
		s, _ = expand.Literal(&expand.Config{Env: expand.FuncEnviron(func(name string) string { return w.vars[name] })}, word)
	}
	return s
}

// secret reports whether an assignment of a literal value looks like a secret.
func secret(name, value string) bool {
	if len(value) < 8 || path.IsAbs(value) {
		return false
	}
	if _, rest, ok := strings.Cut(value, "://"); ok && strings.Contains(rest, "@") {
		return true
	}
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL", "AUTH"}, func(part string) bool {
		return strings.Contains(strings.ToUpper(name), part)
	})
}

func blank(text string, words []*syntax.Word) string {
	var out strings.Builder
	done := 0
	for _, word := range words {
		if from, to := int(word.Pos().Offset()), int(word.End().Offset()); done <= from && from <= to && to <= len(text) {
			out.WriteString(text[done:from])
			out.WriteString("''")
			done = to
		}
	}
	return out.String() + text[done:]
}

// decodeDefinitions replaces each eval "$(echo 'BASE64' | base64 -d)", which is
// how Claude Code stores a function in a snapshot, with the text it evaluates.
func decodeDefinitions(text string) string {
	const open, shut = "\neval \"$(echo '", `' | base64 -d)" > /dev/null 2>&1`
	pieces := strings.Split(text, open)
	for i := 1; i < len(pieces); i++ {
		encoded, rest, ok := strings.Cut(pieces[i], shut)
		if plain, err := base64.StdEncoding.DecodeString(encoded); ok && err == nil {
			pieces[i] = "\n" + string(plain) + rest
		} else {
			pieces[i] = open + pieces[i]
		}
	}
	return strings.Join(pieces, "")
}

// CodeDigest returns a digest of a file of code. Of a shell script, the layout
// and the comments do not count.
func CodeDigest(text string, isShell bool) string {
	// The parser takes CR for white space, and a shell does not.
	if !isShell || len(text) > transcript.MaxCompared || strings.ContainsAny(text, "\r\x00") {
		return transcript.Digest(text)
	}
	file, err := syntax.NewParser().Parse(shallowReader{strings.NewReader(text)}, "")
	var short strings.Builder
	if err != nil || !shallow(file) || syntax.NewPrinter(syntax.Minify(true)).Print(&short, file) != nil {
		return transcript.Digest(text)
	}
	interpreter := ""
	if strings.HasPrefix(text, "#!") {
		interpreter, _, _ = strings.Cut(text, "\n")
	}
	return transcript.Digest(interpreter, short.String())
}
