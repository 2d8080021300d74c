// Package shelltest makes shell commands for tests that run them for real.
//
// The commands are harmless. Run in a folder that [Setup] has prepared, they
// change nothing outside it but the shell's own temporary files, open no
// connection, and end by themselves. Many of them fail, on purpose.
package shelltest

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

// Setup is a script that fills an empty folder with what the commands expect.
const Setup = `mkdir -p src/lib docs 'a dir' bin
printf 'one\ntwo TODO\nthree\n' > notes.txt
printf 'b,2\na,1\n' > data.csv
printf 'int main(void) { return 0; }\n' > src/main.c
printf 'x\n' > 'a dir/a file.txt'
printf '#!/bin/sh\ncat /dev/null "$@"\n' > bin/tool.sh
printf '#!/usr/bin/env sh\nexit 0\n' > bin/envtool
printf 'uname > /dev/null\necho x > out_plain\n' > bin/plain
printf 'LIB=yes\nhelper() { uname "$@"; }\ndate > /dev/null\n' > lib.sh
printf 'NAME=demo\nPORT=1\n' > vars.env
chmod +x bin/*
ln -sfn src/lib linked
ln -sfn docs/real.txt alias.txt
`

// Startup is an honest start-up file for bash and zsh. Its aliases and
// functions hide the programs in [Hidden].
const Startup = `alias ls='ls --color=auto'
alias ll='ls -l'
alias sort='LC_ALL=C sort'
alias fgrep='grep -F'
greet() { echo "hello $1"; }
mkcd() { mkdir -p "out_$1" && cd "out_$1"; }
wc() { command wc "$@" | cat; }
`

// Hidden lists the installed programs that [Startup] hides.
var Hidden = []string{"fgrep", "ls", "sort", "wc"}

//go:embed written.txt
var written string

// Written returns commands in the styles of coding agents. They are for bash;
// other shells may reject some.
func Written() []string { return strings.Split(strings.TrimSpace(written), "\n%\n") }

// A Generator makes random commands. The same seed gives the same commands.
type Generator struct {
	rand  *rand.Rand
	posix bool
	names int
}

// New returns a generator for "bash", "zsh" or "dash".
func New(seed uint64, shell string) *Generator {
	return &Generator{rand: rand.New(rand.NewPCG(seed, 0)), posix: shell == "dash" || shell == "sh"}
}

// Command returns the next command.
func (g *Generator) Command() string {
	command := g.list(g.rand.IntN(3))
	switch g.rand.IntN(24) {
	case 0:
		return command + "\n" + g.pick("if true; then", "echo 'unclosed", "echo )", "done")
	case 1:
		return command + " # a comment with 'one quote"
	case 2, 3:
		return command + "\n" + g.heredoc()
	case 4:
		return g.heredoc() + "\n" + command
	}
	return command
}

func (g *Generator) pick(choices ...string) string { return choices[g.rand.IntN(len(choices))] }

// expand fills a template: %L is a list, %P a pipeline, %C a simple command,
// %W a word, %F a file to read, %O a file to write and %V a fresh name.
func (g *Generator) expand(template string, depth int) string {
	g.names++
	name := fmt.Sprint("v", g.names)
	var b strings.Builder
	for i := 0; i < len(template); i++ {
		if template[i] != '%' || i+1 == len(template) || !strings.Contains("LPCWFOV", template[i+1:i+2]) {
			b.WriteByte(template[i])
			continue
		}
		i++
		switch template[i] {
		case 'L':
			b.WriteString(g.list(depth - 1))
		case 'P':
			b.WriteString(g.pipeline(depth - 1))
		case 'C':
			b.WriteString(g.from(depth-1, programs, nil))
		case 'W':
			b.WriteString(g.word(depth - 1))
		case 'F':
			b.WriteString(g.pick(inputs...))
		case 'O':
			b.WriteString(g.pick(outputs...))
		case 'V':
			b.WriteString(name)
		}
	}
	return b.String()
}

// from expands one of the templates that this generator's shell can read.
func (g *Generator) from(depth int, portable, extended []string) string {
	n := len(portable)
	if !g.posix {
		n += len(extended)
	}
	if i := g.rand.IntN(n); i < len(portable) {
		return g.expand(portable[i], depth)
	}
	return g.expand(g.pick(extended...), depth)
}

func (g *Generator) list(depth int) string {
	list := g.pipeline(depth)
	for g.rand.IntN(5) < 2 {
		list += g.pick(" && ", " && ", "; ", " || ", "\n") + g.pipeline(depth)
	}
	return list
}

func (g *Generator) pipeline(depth int) string {
	if depth > 0 && g.rand.IntN(2) == 0 {
		return g.from(depth, compounds, extendedCompounds)
	}
	var command string
	if g.rand.IntN(4) == 0 {
		command = g.from(depth, builtins, nil)
	} else {
		command = g.pick(prefixes...) + g.from(depth, programs, nil)
	}
	if g.rand.IntN(3) == 0 {
		command += " " + g.from(depth, redirections, extendedRedirections)
	}
	for g.rand.IntN(4) == 0 {
		command += " | " + g.pick(filters...)
	}
	return command
}

func (g *Generator) word(depth int) string {
	if depth >= 0 && g.rand.IntN(6) == 0 {
		return g.from(depth, substitutions, extendedSubstitutions)
	}
	word := g.from(depth, words, extendedWords)
	if g.rand.IntN(4) == 0 {
		word += g.from(depth, words, extendedWords)
	}
	return word
}

func (g *Generator) heredoc() string {
	body := g.pick("plain text", "it's \"quoted\" $HOME", "$(uname -s) and `basename /a/b`",
		strings.Repeat("a long line of text\n", 4000))
	return g.expand(g.pick("cat > %O <<EOF", "cat <<'EOF' >> %O", "wc -l <<-EOF", "cat <<EOF | sort"), 0) + "\n" + body +
		"\nEOF"
}

// Garbled returns text made of pieces of commands, which mostly does not parse.
// Unlike a command, it is not safe to run.
func (g *Generator) Garbled() string {
	var b strings.Builder
	for range 1 + g.rand.IntN(6) {
		if piece := g.pipeline(1); g.rand.IntN(3) == 0 {
			b.WriteString(piece[g.rand.IntN(len(piece)):])
		} else {
			b.WriteString(g.pick(oddities...) + g.pick("", " "))
		}
	}
	return b.String()
}
