package shelltest

// The templates. Those named extended are not for dash. Arbitrary words go only
// to programs that treat them as text, and cd only ever goes down.
var (
	inputs = []string{"notes.txt", "data.csv", "src/main.c", "'a dir/a file.txt'", "./notes.txt", "*.txt", "src/*.c",
		"no-such-file", `"$PWD/notes.txt"`, "[nd]*.???"}
	outputs = []string{"out_a", "out_b.log", "./out_c", "'out d'", "docs/out.md", "linked/out", "alias.txt",
		"src/../out_e", `"out_$$"`, "out_$(uname -s)", `"$PWD/out_f"`, "no-such-dir/out", "/dev/null", `"${UNSET:-out_g}"`}

	words = []string{"word", "-x", "--flag=value", "'single quoted'", `"double quoted"`, `"it's"`, `a\ b`, `""`, "''",
		`"$HOME"`, "$HOME", "${UNSET}", `"$UNSET"`, "${UNSET:-a b}", `"${PWD##*/}"`, "${#HOME}", "$((1 + 2))", "$?", "$$",
		"~", "~/x", "a=~", "*", "*.txt", "src/*", "no*match", "?ata.csv", "[a-n]*", `"*"`, `\*`, `"a\"b\\c\d"`, `'a\nb'`,
		"'two\nlines'", "é日本", "a#b", `"$@"`, "$*", "'!'", "{}", "a,b", "@", "'\t'", "'a\rb'", "{a,b}", "a\\\nb", `"$"`,
		"[", "]"}
	extendedWords = []string{"{a,b}.txt", "{1..3}", "x{,y}", "{a,b{c,d}}", `$'a\tb'`, `$'\x41\u00e9'`, "${HOME/o/0}",
		"${HOME:1:3}", "**/*.c", "$RANDOM", "{01..10..3}", `"${PIPESTATUS[@]}"`}
	substitutions = []string{
		"$(%C)", `"$(%P)"`, "`uname -s`", `"at $(%C) end"`, "${UNSET:-$(%C)}", "$(( $(wc -l < notes.txt) + 1 ))",
	}
	extendedSubstitutions = []string{"<(%C)", "$(< notes.txt)"}

	prefixes = []string{
		"", "", "", "", "", "", "", "", "LC_ALL=C ", "A=1 B='x y' ", "command ", "! ", "env ", "timeout 5 ", "$UNSET ",
	}
	programs = []string{"ls", "ls -la %F", "cat %F", "wc -l %F", "head -n 2 %F", "grep -n TODO %F", "grep -q absent %F",
		"sort %F", "basename -a -- %W", "basename -a -- %W %W %W", "dirname -- %W", "/bin/echo %W %W",
		"/usr/bin/printf '[%s]' %W", "uname -s", "date +%s", "touch out_t", "mkdir -p out_dir/a", "cp notes.txt out_copy",
		"rm -f out_t out_cop*", "find . -name '*.c'", "sed -n 1p %F", "awk -F, '{print $1}' %F", "seq 3", "/bin/false",
		"no-such-program %W", "./bin/tool.sh %F", "bin/envtool %W", "./bin/plain", "sh bin/plain", "sh -c 'uname; exit 0'",
		`\ls`, `"uname"`, "fgrep -c o %F", "which ls", "./notes.txt"}
	filters = []string{"cat", "head -n 1", "sort", "wc -c", "tr a-z A-Z", "tee out_tee", "grep o", "tail -n 3",
		"xargs -0 /bin/echo", `while read -r line; do basename -- "$line"; done`}
	builtins = []string{"echo %W", "printf '%s\\n' %W %W", "true", "false", ":", "pwd", "test -f notes.txt",
		"[ -d nowhere ]", "cd src", "cd linked", "cd 'a dir'", "cd nowhere", "export %V=1", "%V=%W", "set -e", "set -u",
		"set -f", "umask 022", "type ls", "command -v cat", "exit 0", "exit 3", "ll", "greet you", "mkcd made"}

	redirections = []string{"> %O", "> %O", ">> %O", "2> %O", "2>&1", "> %O 2>&1", "2>/dev/null", ">&2", "< notes.txt",
		"< no-such-file", ">| %O", "3<> %O", ">> /dev/stderr", ">> /dev/fd/1"}
	extendedRedirections = []string{"&> %O", "&>> %O", "<<< %W", "> >(cat)", ">& out_both", "< <(%C)"}

	compounds = []string{
		"( %L )", "{ %L; }", "{ %L; } > %O", "(cd src && %L)", "if %P; then %L; fi",
		"if %P; then %L; elif %P; then %L; else %L; fi", `for %V in %W %W; do basename -- "$%V"; %L; done`,
		`for %V in a b; do echo x > "out_$%V"; /bin/echo $%V pre${%V}; done`, `for %V in *.txt; do wc -c $%V; done`,
		`for %V in uname date; do $%V; done`, `%V=0; while [ $%V -lt 2 ]; do %V=$((%V + 1)); %P; done`,
		"until true; do %L; done", "case %W in a*) %L;; *) %L;; esac", `%V() { %L; basename -a -- "$@"; }; %V %W`,
		`%V=%W; /bin/echo $%V "$%V"`, `%V=$(%P); /bin/echo "$%V"`, `%V="out_v"; %C > $%V`, `%V='ls -l'; $%V`,
		`%V=uname; "$%V" -s`, `{ %C & wait; }`, `{ %C > %O & }`, "eval 'uname -s > out_eval'", `eval "$(echo uname)"`,
		". ./lib.sh && helper -s", "(trap 'uname > out_trap' EXIT; %L)", "(exec uname -s)", "(exec > %O; %L)",
		"{ %P || exit 0; }", "{ %P || exit 1; }", `(IFS=,; %V=a,b; /bin/echo $%V)`, `(set -- a 'b c'; /bin/echo "$@" $1)`,
		`(PATH="$PWD/bin:$PATH"; tool.sh notes.txt)`, `while read -r %V; do /bin/echo $%V; done < data.csv`,
	}
	oddities = []string{"${(L)x}", "${x[(r)a]}", "${${x}#a}", "${x:h}", "$x[1,2]", "${}", "=(ls)", "*(.)", "<1-9>",
		"() { a }", "function a b { :; }",
		"${x:1:-9}", "${x: -1}", "${!x*}", "${!x}", "${x@Q}", "${x@a}", "${x[-1]}", "${@:0:1}", "${x:=y}", "${x/[/}",
		"${x^^[}", "${#@}", "$((1<<-1))", "$((1/0))", "$((x=1))", "$((x[1]++))", "$((2**99))", "$'\\c'", "$'\\0'", "@(a|b)",
		"!(a)", "{a..}", "{1..2..0}", "{,}", "~+", "coproc", "time", "select x", "let", "let x=1", "declare -A x=([a]=)",
		"export", "x=", "x=()", "<<E", "<<''", "\nE\n", "<<<", ">", ">&", "{x}>f", "&|", "&", ";", "|", "&&", "''", "\\",
		"exec", "exec -a", "command", "eval", "trap", "alias", "alias =", "set", "exit", "cd", ".", "printf", "printf '\\",
		"find -exec", "xargs -I", "git", "curl -d", "tar", "sh -c", "sh -c ''", "python -c", "-m", "-", "--", "=", "rm"}
	extendedCompounds = []string{
		"[[ -f notes.txt && $(uname) == L* ]]", "(( 1 + $(seq 1) ))", "{ time %C; }",
		`%V=(a 'b c' *.txt); /bin/echo "${%V[@]}"`, "for ((%V = 0; %V < 2; %V++)); do %L; done",
		"(set -o pipefail; %C | cat)", "source lib.sh; %L", "%C |& cat", `function %V { local x=1; %L; }; %V`,
		"(exec -a other uname)", `declare %V=$(%C)`,
	}
)
