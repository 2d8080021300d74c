package shell

import (
	"encoding/json"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
)

// A Form is one way of wrapping a command in a script.
type Form string

// The forms of wrapper.
const (
	// Eval runs the command as `eval 'CMD'` in a list of other steps.
	Eval Form = "eval"
	// Exec ends with `exec SHELL -c 'CMD'`.
	Exec Form = "exec"
	// Subshell pastes the command between ( ) or { }, and ends with exit.
	Subshell Form = "subshell"
)

// maxTries bounds the places at which a search tries the parser.
const maxTries = 4

// longPreamble is the length from which the steps before a command are skipped.
const longPreamble = 512

// Unwrap returns the commands that script may be a wrapper for, innermost
// first and script itself last. Each form is taken off at most once. The rest
// of a wrapper is not judged here: what it does shows in the shell's effects.
func Unwrap(script string, forms []Form) []string {
	var commands []string
	for i, form := range forms {
		others := slices.Delete(slices.Clone(forms), i, i+1)
		for _, inner := range form.unwrap(script) {
			commands = append(commands, Unwrap(inner, others)...)
		}
	}
	return append(commands, script)
}

func (f Form) unwrap(script string) []string {
	switch {
	case f == Eval && strings.Contains(script, "eval"):
		// The steps before it can be many, and parse to nothing of use.
		if i := strings.Index(script, " && eval "); i > longPreamble {
			if texts := evaluated(script[i+len(" && "):], false); texts != nil {
				return texts
			}
		}
		return evaluated(script, true)
	case f == Exec && strings.Contains(script, "exec"):
		return execed(script)
	case f == Subshell && strings.Contains(script, "exit"):
		return grouped(script)
	}
	return nil
}

// evaluated returns the texts that a script's own steps give to eval, last
// first. It looks inside groups only if asked, and if it finds none outside.
func evaluated(script string, groups bool) (texts []string) {
	todo, _ := sh.Parse(script)
	var grouped []*syntax.Stmt
	for len(todo) > 0 && len(texts) < maxTries {
		s := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		switch cmd := s.Cmd.(type) {
		case *syntax.BinaryCmd:
			todo = append(todo, cmd.X, cmd.Y)
		case *syntax.Block:
			grouped = append(grouped, cmd.Stmts...)
		case *syntax.Subshell:
			grouped = append(grouped, cmd.Stmts...)
		case *syntax.CallExpr:
			texts = append(texts, evalTexts(script, cmd.Args)...)
		}
		if len(todo) == 0 && len(texts) == 0 && groups {
			todo, grouped = grouped, nil
		}
	}
	return texts
}

// evalTexts returns what a simple command may give to eval.
func evalTexts(script string, words []*syntax.Word) (texts []string) {
	argv, all := sh.Literals(words)
	if len(argv) > 0 && (argv[0] == "builtin" || argv[0] == "command") {
		argv, words = argv[1:], words[1:]
	}
	if len(argv) == 0 || len(words) < 2 || argv[0] != "eval" {
		return nil
	}
	if len(argv) == 3 && argv[1] == "--" {
		argv = argv[1:]
	}
	if all {
		texts = append(texts, strings.Join(argv[1:], " "))
	}
	// opencode 1.19 quotes a typed command as JSON, which leaves its expansions live.
	var text string
	if quoted := sh.Source(script, words[1]); len(words) == 2 && strings.HasPrefix(quoted, `"`) &&
		json.Unmarshal([]byte(quoted), &text) == nil && !slices.Contains(texts, text) {
		texts = append(texts, text)
	}
	return texts
}

// execed returns the script of the shell that the last statement becomes. Tens
// of kilobytes can come before it, so it starts at the lines that open with exec.
func execed(script string) []string {
	rest := script
	for range maxTries {
		i := strings.Index(rest, "\nexec ")
		if i < 0 {
			break
		}
		rest = rest[i+1:]
		if stmts, err := sh.Parse(rest); err == nil && len(stmts) == 1 {
			return execScript(stmts)
		}
	}
	if stmts, err := sh.Parse(script); err == nil {
		return execScript(stmts)
	}
	return nil
}

func execScript(stmts []*syntax.Stmt) []string {
	if len(stmts) == 0 {
		return nil
	}
	last := stmts[len(stmts)-1]
	if list, ok := last.Cmd.(*syntax.BinaryCmd); ok && list.Op == syntax.AndStmt {
		last = list.Y
	}
	if argv, ok := sh.Simple(last); ok && argv[0] == "exec" {
		if script, ok := Script(argv[1:]); ok {
			return []string{script}
		}
	}
	return nil
}

// grouped returns what was pasted into a group. That text may not parse, so
// the parser is shown only the frame around it.
func grouped(script string) []string {
	for _, open := range openings(script) {
		closer := ")"
		if script[open] == '{' {
			closer = "}"
		}
		end := len(script)
		for range maxTries {
			end = strings.LastIndex(script[:end], closer)
			if end < open {
				break
			}
			if isFrame(script[:open+1], script[end:]) {
				return pasted(script[open+1:end], closer == "}")
			}
		}
	}
	return nil
}

// openings returns the offsets of the first brackets that may open a group.
func openings(script string) []int {
	var offsets []int
	for i := 0; i < len(script) && len(offsets) < maxTries; i++ {
		if (script[i] == '(' || script[i] == '{') && (i == 0 || strings.IndexByte(" \t\n;", script[i-1]) >= 0) {
			offsets = append(offsets, i)
		}
	}
	return offsets
}

// isFrame reports whether head opens a top-level group that tail closes, and
// tail goes on to exit.
func isFrame(head, tail string) bool {
	stmts, err := sh.Parse(head + "\n:\n" + tail)
	if err != nil || len(stmts) < 2 {
		return false
	}
	last, ok := stmts[len(stmts)-1].Cmd.(*syntax.CallExpr)
	if !ok || len(last.Args) == 0 || last.Args[0].Lit() != "exit" {
		return false
	}
	return slices.ContainsFunc(stmts, func(s *syntax.Stmt) bool {
		return s.Cmd != nil && int(s.Cmd.Pos().Offset()) == len(head)-1 &&
			int(s.Cmd.End().Offset()) == len(head)+len("\n:\n)")
	})
}

// pasted takes the wrapper's own additions off the text of a group: a first
// line that sets an exit trap, or the semicolon that a brace needs.
func pasted(body string, braces bool) []string {
	body = strings.TrimSpace(body)
	if braces {
		return []string{strings.TrimSuffix(body, ";")}
	}
	first, rest, _ := strings.Cut(body, "\n")
	if stmts, err := sh.Parse(first); err == nil && len(stmts) == 1 {
		if argv, ok := sh.Simple(stmts[0]); ok && len(argv) == 3 && argv[0] == "trap" && argv[2] == "EXIT" {
			return []string{rest, body}
		}
	}
	return []string{body}
}

// AfterPrefix returns SCRIPT, if text is a prefix's words and then only 'SCRIPT'.
func AfterPrefix(text, prefix string) (script string, ok bool) {
	want := strings.Fields(prefix)
	if len(want) == 0 || !strings.Contains(text[:min(len(text), len(want[0])+2)], want[0]) {
		return "", false
	}
	call, argv := onlyCall(text)
	if len(argv) != len(want)+1 || len(call.Assigns) > 0 || !slices.Equal(argv[:len(want)], want) {
		return "", false
	}
	return sh.Literal(call.Args[len(call.Args)-1])
}
