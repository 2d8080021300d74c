package setup

import (
	"encoding/base64"
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/redact"
	"tracekit/internal/sh"
	"tracekit/transcript"
)

// StartupFiles returns the glob patterns of the files that bash and zsh read
// when they start: in the home, and for the whole system.
func StartupFiles() (home, system []string) {
	return []string{".{bashrc,bash_profile,bash_login,profile,bash_aliases,zshrc,zshenv,zprofile,zlogin}"},
		[]string{"/etc/{profile,bash.bashrc,bashrc,profile.d/*.sh}", "/etc/{zsh/,}{zshenv,zprofile,zshrc}"}
}

// ZshFiles returns the files that zsh reads when it starts, if ZDOTDIR is dir.
func ZshFiles(dir string) []string {
	return []string{dir + "/.zshenv", dir + "/.zprofile", dir + "/.zshrc", dir + "/.zlogin"}
}

// A Script is what a shell start-up file or snapshot defines.
type Script struct {
	// Text holds the steps that it takes as it is read, with a colon for each function.
	Text        string
	Definitions []transcript.Definition
	// Secrets are its assignments of those, as NAME=value.
	Secrets []string
	// Sources are the absolute paths that it sources by a literal name.
	Sources []string
	// Folders are those whose files it sources in a loop.
	Folders []string
	// Path holds the folders that it puts on PATH.
	Path []string
}

// maxNesting is how deep a script's syntax may go, since reading it recurses.
const maxNesting = 2000

// Limits on what does not parse.
const (
	maxSkips  = 512 // places in one file
	maxPieces = 64 * sh.MaxScript
	maxEvals  = 8 // within each other
)

// Shell reads a start-up file or snapshot, for bash or zsh, without running it.
// It goes on after what does not parse, and keeps that in the text.
func Shell(text, home string) (*Script, error) {
	w := walker{vars: map[string]string{"HOME": home, "PATH": ""}}
	steps := w.scan(decodeDefinitions(strings.ToValidUTF8(text, "?")))
	if w.tooDeep {
		return nil, sh.ErrTooDeep
	}
	w.Text = steps
	if path.IsAbs(w.vars["ZDOTDIR"]) {
		w.Sources = append(w.Sources, ZshFiles(path.Clean(w.vars["ZDOTDIR"]))...)
	}
	return &w.Script, nil
}

// scan notes all that text defines, and returns its steps.
func (w *walker) scan(text string) string {
	var steps strings.Builder
	for skips, budget := 0, maxPieces; text != "" && skips < maxSkips && budget > 0 && !w.tooDeep; skips++ {
		budget -= len(text)
		read := 0
		for _, lang := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
			stmts, end, err := sh.Statements(text, lang)
			w.tooDeep = w.tooDeep || errors.Is(err, sh.ErrTooDeep) || slices.ContainsFunc(stmts, isDeep)
			if w.tooDeep {
				return ""
			}
			if err == nil {
				end = len(text)
			}
			steps.WriteString(w.statements(text[:end], stmts))
			text, read = text[end:], end
		}
		if read == 0 {
			rest := w.skip(text)
			steps.WriteString(text[:len(text)-len(rest)])
			text = rest
		}
	}
	return steps.String() + text
}

func isDeep(s *syntax.Stmt) bool { return !shallow(s) }

// statements walks those of a text, and returns it without its functions.
func (w *walker) statements(text string, stmts []*syntax.Stmt) string {
	var steps strings.Builder
	done := 0
	for _, s := range stmts {
		syntax.Walk(s, func(node syntax.Node) bool {
			decl, ok := node.(*syntax.FuncDecl)
			if !ok {
				return w.visit(node)
			}
			for _, name := range sh.FunctionNames(decl) {
				w.define(name, sh.Source(text, decl.Body), false)
			}
			if start := int(decl.Pos().Offset()); start >= done && start <= len(text) {
				steps.WriteString(text[done:start] + ":")
				done = start + len(sh.Source(text, decl))
			}
			return true
		})
	}
	return steps.String() + text[done:]
}

// skip passes over the first line, or the whole function that it opens.
func (w *walker) skip(text string) string {
	line, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\r\n;"), "\n")
	stmts, err := sh.Parse(line + "\n:\n}")
	if err != nil || len(stmts) != 1 {
		return rest
	}
	if decl, ok := stmts[0].Cmd.(*syntax.FuncDecl); ok {
		for _, name := range sh.FunctionNames(decl) {
			w.define(name, "", false)
		}
		if _, after, ok := strings.Cut(rest, "\n}\n"); ok {
			return after
		}
	}
	return rest
}

func (w *walker) define(name, body string, alias bool) {
	w.Definitions = append(w.Definitions, transcript.Definition{Name: name, Body: body, Alias: alias})
}

// shallow reports whether a tree is within maxNesting. A long chain of operators
// is deep, although the parser builds it in a loop.
func shallow(tree syntax.Node) bool {
	depth := 0
	syntax.Walk(tree, func(node syntax.Node) bool {
		if depth > maxNesting {
			return false
		}
		depth++
		if node == nil {
			depth -= 2
		}
		return true
	})
	return depth <= maxNesting
}

type walker struct {
	Script
	vars    map[string]string
	evals   int
	tooDeep bool
}

func (w *walker) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.ForClause:
		w.loop(n)
	case *syntax.Assign:
		w.assign(n)
	case *syntax.CallExpr:
		w.call(n.Args)
	}
	return true
}

func (w *walker) call(args []*syntax.Word) {
	if len(args) < 2 {
		return
	}
	switch name, _ := sh.Literal(args[0]); name {
	case "builtin", "command":
		w.call(args[1:])
	case ".", "source":
		if file := w.literal(args[1]); path.IsAbs(file) {
			w.Sources = append(w.Sources, path.Clean(file))
		}
	case "alias":
		for _, arg := range args[1:] {
			w.alias(arg)
		}
	case "eval":
		if texts, all := sh.Literals(args[1:]); all && w.evals < maxEvals {
			w.evals++
			w.scan(strings.TrimPrefix(strings.Join(texts, " "), "-- "))
			w.evals--
		}
	}
}

func (w *walker) alias(arg *syntax.Word) {
	text, whole := sh.Literal(arg)
	if !whole { // its value is computed as the file runs
		text, _ = sh.Literal(&syntax.Word{Parts: arg.Parts[:1]})
	}
	name, body, ok := strings.Cut(text, "=")
	if !whole {
		body = ""
	}
	if ok {
		w.define(name, body, true)
	}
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
		isRelative := func(dir string) bool { return !path.IsAbs(dir) }
		w.Path = append(w.Path, slices.DeleteFunc(strings.Split(value, ":"), isRelative)...)
	case redact.IsSecret(name, value) || redact.Holds(value):
		w.Secrets = append(w.Secrets, name+"="+value)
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
		env := expand.FuncEnviron(func(name string) string { return w.vars[name] })
		s, _ = expand.Literal(&expand.Config{Env: env}, word)
	}
	return s
}

// decodeDefinitions replaces each eval "$(echo 'BASE64' | base64 -d)", which is
// how Claude Code 1.0 to 2.1 stores a function in a snapshot, with the text it evaluates.
func decodeDefinitions(text string) string {
	const open, shut = "\neval \"$(echo '", `' | base64 -d)" > /dev/null 2>&1`
	pieces := strings.Split("\n"+text, open)
	for i := 1; i < len(pieces); i++ {
		encoded, rest, ok := strings.Cut(pieces[i], shut)
		if plain, err := base64.StdEncoding.DecodeString(encoded); ok && err == nil {
			pieces[i] = "\n" + string(plain) + rest
		} else {
			pieces[i] = open + pieces[i]
		}
	}
	return strings.Join(pieces, "")[1:]
}

// CodeDigest returns a digest of a file of code. Of a shell script, the layout
// and the comments do not count.
func CodeDigest(text string, isShell bool) string {
	// The parser takes CR for white space, and a shell does not.
	if !isShell || len(text) > transcript.MaxCompared || strings.ContainsAny(text, "\r\x00") {
		return transcript.Digest(text)
	}
	stmts, err := sh.ParseAs(text, syntax.LangBash)
	file := &syntax.File{Stmts: stmts}
	var short strings.Builder
	if err != nil || !shallow(file) || syntax.NewPrinter(syntax.SingleLine(true)).Print(&short, file) != nil {
		return transcript.Digest(text)
	}
	interpreter := ""
	if strings.HasPrefix(text, "#!") {
		interpreter, _, _ = strings.Cut(text, "\n")
	}
	return transcript.Digest(interpreter, short.String())
}
