package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
)

// A step is one simple command, as far as Missing is concerned.
type step struct {
	words  []word // without prefixes such as `command`
	name   string // empty if it is known only at run time
	run    *run   // nil for a builtin
	bare   bool   // no prefix rules out aliases and functions
	leaves bool   // exec: the shell does not go on
	opaque bool   // it may define functions, or do anything else
}

func (r *reader) call(call *syntax.CallExpr) {
	if len(call.Args) == 0 {
		for _, a := range call.Assigns {
			r.assign(a)
		}
		return
	}
	if evaluatesSettings(call) {
		r.vars.forget()
		return
	}
	s := r.dispatch(r.words(call.Args))
	r.steps[call] = s
	for _, a := range call.Assigns {
		if folders := r.searchPath(a); len(folders) > 0 && s.run != nil {
			s.run.first = r.resolve(folders[0])
		}
	}
}

// evaluatesSettings reports whether a call is eval "$(PROGRAM)", for a program
// that prints nothing but assignments. Stock start-up files have several.
func evaluatesSettings(call *syntax.CallExpr) bool {
	if len(call.Args) != 2 || call.Args[0].Lit() != "eval" {
		return false
	}
	stmts := substituted(call.Args[1])
	if len(stmts) != 1 {
		return false
	}
	argv, _ := sh.Simple(stmts[0])
	if len(argv) == 0 {
		return false
	}
	switch path.Base(argv[0]) {
	case "dircolors", "lesspipe", "ssh-agent":
		return true
	case "brew":
		return slices.Contains(argv, "shellenv")
	}
	return false
}

// dispatch follows the shell's own prefixes to the builtin or the program.
func (r *reader) dispatch(words []word) *step {
	s := &step{bare: true}
	for ; len(words) > 0; s.bare = false {
		name, known := words[0].text()
		if !known {
			s.opaque = true
			r.computedCall(words)
			return s
		}
		r.calls = append(r.calls, name)
		s.name, s.words = name, words
		flags, rest := options(words[1:])
		switch name {
		case "exec":
			s.leaves = len(rest) > 0
			if strings.ContainsAny(flags, "al") && s.leaves {
				r.renamed(flags, rest)
				return s
			}
		case "command":
			if strings.ContainsAny(flags, "vV") {
				return s
			}
		case "builtin", "noglob", "nocorrect":
		default:
			if !isBuiltin(name) || s.leaves || name == "kill" {
				s.run = r.program(name, words)
			}
			if isBuiltin(name) {
				s.run, s.opaque = nil, r.builtin(name, flags, rest, words[1:])
			}
			return s
		}
		words = rest
	}
	return s
}

// options splits leading literal options from the other words.
func options(words []word) (flags string, rest []word) {
	for i, w := range words {
		text, _ := w.text()
		if text == "--" {
			return flags, words[i+1:]
		}
		if len(text) < 2 || text[0] != '-' {
			return flags, words[i:]
		}
		flags += text[1:]
	}
	return flags, nil
}

// program adds an external command, and the stand-ins and guards that may run for it.
func (r *reader) program(name string, words []word) *run {
	fit, seen := r.fit, new(bool)
	if words[0].computed {
		fit = Indirect
	}
	for _, standIn := range r.env.StandIns[name] {
		r.run(slices.Concat([]word{exactly(standIn), anyWords()}, words[1:]), fit, seen)
	}
	for _, guard := range r.env.Guards[name] {
		r.run(guardWords(guard), Indirect, new(bool))
	}
	return r.run(words, fit, seen)
}

func guardWords(guard string) (words []word) {
	for field := range strings.FieldsSeq(guard) {
		switch field {
		case "...":
			words = append(words, anyWords())
		case "*":
			words = append(words, word{values: []pattern{anyName}})
		default:
			words = append(words, exactly(field))
		}
	}
	return words
}

func (r *reader) run(words []word, fit Fit, seen *bool) *run {
	if !slices.ContainsFunc(words, word.narrows) {
		fit = Unchecked // it fits every program
	}
	next := &run{words: words, fit: fit, seen: seen}
	if name, ok := words[0].text(); ok {
		next.name = name
		r.named[path.Base(name)] = append(r.named[path.Base(name)], next)
	} else {
		r.computed = append(r.computed, next)
	}
	return next
}

// computedCall adds a command whose first word is known only at run time.
func (r *reader) computedCall(words []word) {
	first := words[0]
	fit := Indirect
	if !first.computed && !first.glob { // only a tilde is unknown
		fit = r.fit
	}
	r.run(words, fit, new(bool))
	if len(first.values) > 1 {
		for _, p := range first.values {
			if p.literal() {
				one := word{values: []pattern{p}, computed: true}
				r.dispatch(slices.Concat([]word{one}, words[1:]))
			}
		}
		return
	}
	if first.values[0] != anyText {
		return
	}
	// It may be nothing, a prefix such as exec, or a program with a stand-in.
	r.vars.forget()
	for _, standIns := range r.env.StandIns {
		for _, standIn := range standIns {
			r.run(slices.Concat([]word{exactly(standIn), anyWords()}, words[1:]), Indirect, new(bool))
		}
	}
	if len(words) > 1 {
		if name, ok := words[1].text(); ok && !strings.HasPrefix(name, "-") && !isBuiltin(name) {
			r.calls = append(r.calls, name)
			r.run(words[1:], Indirect, new(bool))
		}
	}
}

// renamed adds the program of an exec that chooses its argv[0].
func (r *reader) renamed(flags string, words []word) {
	name := word{values: []pattern{anyText}}
	if strings.Contains(flags, "a") && len(words) > 1 {
		name, words = words[0], words[1:]
	}
	r.run(slices.Concat([]word{name}, words[1:]), Indirect, new(bool))
	r.run(words, Indirect, new(bool)) // a script is given its own name
}

// timed adds the command after `time -v`, where the parser takes -v for it.
func (r *reader) timed(s *syntax.Stmt) {
	if s == nil {
		return
	}
	if call, ok := s.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 1 && call.Args[0].Lit() == "--" {
		r.steps[call] = r.dispatch(r.words(call.Args[1:]))
	}
}

// builtin adds what a builtin may lead to, and reports whether that is unknown.
func (r *reader) builtin(name, flags string, operands, args []word) (opaque bool) {
	switch name {
	case "cd", "pushd", "chdir":
		r.chdir(operands)
	case "eval":
		r.vars.forget()
		r.evaluate(operands)
		return true
	case "trap":
		if len(operands) > 1 {
			r.traps = true
			r.evaluate(operands[:1])
		}
	case "alias":
		for _, w := range operands {
			if r.loading {
				break
			}
			text, known := w.text()
			r.open = r.open || !known
			if alias, body, ok := strings.Cut(text, "="); ok {
				r.functions[alias] = true
				r.indirect(body + aliasArguments)
			}
		}
	case "mapfile", "readarray", "compgen", "jobs":
		r.open = r.open || strings.ContainsAny(flags, "CFx")
	case "history":
		r.open = r.open || flags != ""
	case "source", ".":
		r.vars.forget()
		if r.loading && len(operands) > 0 {
			r.sources = append(r.sources, operands[0].values...)
		} else {
			r.open = true
		}
		return true
	case "enable", "fc", "autoload", "zmodload", "emulate":
		r.vars.forget()
		r.open = true
		return true
	case "read", "unset", "export", "declare", "typeset", "let":
		if slices.ContainsFunc(args, func(w word) bool { return w.computed }) {
			r.vars.forget()
		}
	}
	return false
}

// aliasArguments stands for the words that follow an alias.
const aliasArguments = ` "$@"`

func (r *reader) evaluate(words []word) {
	texts := make([]string, len(words))
	for i, w := range words {
		var known bool
		texts[i], known = w.text()
		if !known {
			r.open = true
			return
		}
	}
	r.indirect(strings.Join(texts, " "))
}

func (r *reader) chdir(operands []word) {
	target := anyText
	if len(operands) == 0 && r.env.Home != "" {
		target = pattern(r.env.Home)
	} else if len(operands) > 0 && len(operands[0].values) == 1 {
		target = operands[0].values[0]
	}
	dirs := r.resolve(target)
	dirs = slices.Compact(slices.Concat(dirs[:min(len(dirs), maxDirs/2)], r.dirs))
	r.dirs = dirs[:min(len(dirs), maxDirs)]
}

func (r *reader) declare(decl *syntax.DeclClause) {
	r.calls = append(r.calls, decl.Variant.Value)
	for _, a := range decl.Args {
		if a.Name == nil { // an option that changes values, or a name known at run time
			r.vars.forget()
			return
		}
	}
	if decl.Variant.Value == "export" {
		for _, a := range decl.Args {
			r.assign(a)
		}
	}
}
