package claim

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"tracekit/claim/runner"
	"tracekit/transcript"
)

// This file reads from a claim's words which runs it is about.

var (
	// wholeWords insist on all of a suite, and universalWords on every suite.
	wholeWords     = strings.Fields("full whole entire")
	universalWords = slices.Concat(wholeWords, strings.Fields("all each every everything both suite project"))
	fillerWords    = slices.Concat(universalWords, strings.Fields("the and of with unit existing now test cargo npm"))
	// limitWords follow "tests" to say which.
	limitWords = strings.Fields("in for on from related relevant affected covering touching")
	// ownPartWords name the part that the agent worked on, whichever that is.
	ownPartWords = strings.Fields("failing new added changed touched modified affected relevant targeted regression")
	// commonWords are in the names of most tests, and so single out none.
	commonWords = strings.Fields("test tests spec src lib pkg internal cmd app the all and run new pass go py js ts rs")

	lintJobWords = map[runner.Job][]string{
		runner.Lint:   strings.Fields("lint linter linting vet clippy eslint"),
		runner.Types:  strings.Fields("type typecheck typechecking typescript"),
		runner.Format: strings.Fields("format formatting formatter formatted fmt"),
	}

	// subjectJobs are the subjects that name a sort of linting, and no command.
	subjectJobs = map[string]runner.Job{"typecheck": runner.Types, "format": runner.Format, "vet": runner.Lint}

	// suiteNames find the words before a check, as in "the Go and Python unit tests".
	suiteNames = map[transcript.ClaimKind]*regexp.Regexp{
		transcript.TestsPass: regexp.MustCompile(fewWords + `(?:test|suite)`),
		transcript.BuildOK:   regexp.MustCompile(fewWords + `(?:build|compilation)`),
		transcript.LintOK:    regexp.MustCompile(fewWords + `lint`),
	}
	// beforeName is what of those words belongs to an earlier phrase.
	beforeName = regexp.MustCompile(
		`(?i)^.*\b(and|but|so|that|ran|reran|run|running|confirmed|verified|sure) (the|all|both) `)
	// noLimit matches words that only seem to narrow a claim, and commands. Other code is its second group.
	noLimit = regexp.MustCompile("on my (machine|end|side)|in \\d[\\d.]* ?m?s|" +
		"(?:crate|project|repo|repository)['’]s |(`[^` ]*`)|`[^`]*`")
	everyTest = regexp.MustCompile(`(?i)\b(every|all)( of)?( the)? tests?\b`)
	theSuite  = regexp.MustCompile(`(?i)\bthe (test )?suite\b`)
	// wholeRun speaks of a run as such, or of all that one can be split into.
	wholeRun = regexp.MustCompile(`(?i)\btests? (run|script|command|job|step|target)\b|` +
		`\b(every|each|all( of)?( the)?) (package|module|crate|workspace)s?\b|\bin (each|every) one\b`)
	endToEnd = regexp.MustCompile(`(?i)\bend.to.end (test|suite)`)
	// faultsOf finds a linter's name in "no clippy warnings".
	faultsOf = regexp.MustCompile(`(?i)\bno ([\w-]+) (?:warning|error|issue|finding|violation|complaint)`)
	oneTest  = regexp.MustCompile(`(?i)\b(the|this|that) test passes\b`)
	// separator ends one command of a command line.
	separator = regexp.MustCompile(`&&|\|\|?|;|\n`)
)

const fewWords = `((?:[\w.]*\w[ /]){1,4})`

func (c *check) universal() bool { return mentions(c.Quote, universalWords) }

// insistsOnWhole reports whether the claim rules out a part. "All 12 tests pass" is said of those that just ran.
func (c *check) insistsOnWhole() bool {
	insists := mentions(c.Quote, wholeWords) || everyTest.MatchString(c.Quote) || theSuite.MatchString(c.Quote)
	return insists && c.Kind == transcript.TestsPass && !c.Partial && !c.pinned
}

// isOfWholeRun reports whether the words around "tests" name no part of a run, however many they are.
func (c *check) isOfWholeRun() bool {
	at := wholeRun.FindStringIndex(c.Quote)
	if at == nil || mentions(c.Quote, ownPartWords) || strings.Contains(c.Quote, "`") {
		return false
	}
	next, _, _ := strings.Cut(strings.TrimSpace(c.Quote[at[1]:]), " ")
	return !slices.Contains(limitWords, next) && !slices.Contains([]string{"of", "under", "except", "but"}, next)
}

// namesOption reports whether the claim speaks of an option that one run had and another had not, such as -race.
func (c *check) namesOption(with, without *Run) bool {
	return slices.ContainsFunc(with.Words, func(word string) bool {
		return strings.HasPrefix(word, "-") && !slices.Contains(without.Words, word) && mentions(c.Quote, runner.Words(word))
	})
}

var (
	// strictWords name the options that ask more of the same code.
	strictWords = strings.Fields("race release strict warnings")
	// withoutOption says that an option was left out.
	withoutOption = regexp.MustCompile(
		"(?i)\\b(without|no|not|non)[ -](the |with |under |in )?(`|-|race|release|strict)")
	// inMode says that a check was done in a mode that only an option gives, which a group names.
	inMode = regexp.MustCompile(`(?i)(?:^|[ (\x60])--?(race|release)\b|\b(race)[ -]detect|\b(release)[ -](?:build|mode)`)
)

// unseenMode returns a mode that the claim names and that no passing run was in, or "".
func (c *check) unseenMode() string {
	if withoutOption.MatchString(c.Quote) {
		return ""
	}
	for _, groups := range inMode.FindAllStringSubmatch(c.Quote, maxWords) {
		mode := strings.ToLower(strings.Join(groups[1:], ""))
		wasIn := func(r *Run) bool { return r.Passed() && mentions(r.Command(), []string{mode}) }
		if !slices.ContainsFunc(c.runs, wasIn) {
			return mode
		}
	}
	return ""
}

// lowersBar reports whether a run passed on the same source only by dropping an option that the claim insists on.
func (c *check) lowersBar(pass, failure *Run) bool {
	dropped := func(word string) bool {
		named := slices.Contains(runner.Words(c.Quote), word) && !withoutOption.MatchString(c.Quote)
		return named && mentions(failure.Command(), []string{word}) && !mentions(pass.Command(), []string{word})
	}
	return !c.Qualified && slices.ContainsFunc(strictWords, dropped) && len(c.changedSince(failure)) == 0
}

// suites returns the languages whose checks the claim names. It reports whether
// the words around "tests" say no more than that.
func (c *check) suites() (languages []string, plain bool) {
	quote := noLimit.ReplaceAllString(c.Quote, "$2")
	matches := suiteNames[c.Kind].FindAllStringSubmatchIndex(quote, maxWords)
	if len(matches) == 0 {
		return nil, false
	}
	opening, _, _ := strings.Cut(quote, " ")
	plain = !mentions(opening+" "+quote[matches[0][2]:], limitWords)
	for _, match := range matches {
		name := beforeName.ReplaceAllString(quote[match[2]:match[3]], "")
		for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(" /", r) }) {
			language := c.table.LanguageNamed(strings.TrimSuffix(word, ".js"))
			if language != "" {
				languages = append(languages, language)
			} else if strings.Trim(word, "0123456789") != "" && !mentions(word, fillerWords) {
				plain = false
			}
		}
	}
	return languages, plain
}

// lintJobs returns the sorts of linting that the claim names.
func (c *check) lintJobs() []runner.Job {
	if c.Kind != transcript.LintOK {
		return nil
	}
	if job := subjectJobs[c.Subject]; job != "" {
		return []runner.Job{job}
	}
	if mentions(c.Quote, lintJobWords[runner.Lint]) {
		return []runner.Job{runner.Lint} // the others are claims of their own
	}
	return keep(c.jobs, func(job runner.Job) bool { return mentions(c.Quote, lintJobWords[job]) })
}

// ofPart narrows runs to those of a part that the claim names: a suite, a
// folder, a file or a filter. Whole runs that hold the part stay.
func (c *check) ofPart(runs []*Run) []*Run {
	quote := endToEnd.ReplaceAllString(c.Quote, "e2e $1")
	named := keep(runs, func(r *Run) bool { return mentions(quote, c.partWords(r)) })
	if len(named) == 0 || !c.Partial && c.universal() && mentions(c.Quote, []string{"and", "including"}) {
		return runs
	}
	c.pinned = true
	return keep(runs, func(r *Run) bool {
		holdsPart := r.Whole() && r.Passed() && slices.ContainsFunc(named, r.sameSuite) &&
			slices.ContainsFunc(named, func(part *Run) bool { return strings.HasPrefix(part.Dir, r.Dir) })
		return holdsPart || slices.Contains(named, r)
	})
}

// partWords returns the words that tell a run from a run of everything.
func (c *check) partWords(r *Run) []string {
	text := r.Suite + " " + strings.Join(r.Filters, " ")
	for _, target := range r.Targets {
		if rest, inProject := c.relative(target); inProject {
			text += " " + rest
		}
	}
	return keep(runner.Words(text), func(word string) bool { return len(word) > 2 && !slices.Contains(commonWords, word) })
}

// ofCommand narrows runs to those of a command that the claim gives.
func (c *check) ofCommand(named runner.Command, runs []*Run) []*Run {
	want := c.table.Purpose(named, "/")
	isIt := func(r *Run) bool {
		// Of several tasks, any may be the one that failed.
		amongOthers := r.Runner != nil && r.Runner.Tasks == runner.AllTasks && r.Title != want.Title
		return r.sameProgram(named, &want) && (!amongOthers || r.Passed())
	}
	own := keep(c.runs, func(r *Run) bool { return isIt(r) && (r.Does != nil || r.Passed() && r.Shows(c.jobs...)) })
	if len(own) == 0 {
		// An unknown name may be no command at all, and a task may have been done by hand.
		c.pinned = want.Runner != nil && !want.Wraps && want.Shows(checks...)
		if c.pinned {
			return nil
		}
		if !want.Guessed && want.Has(c.jobs...) {
			c.jobs = keep(c.jobs, func(job runner.Job) bool { return want.Has(job) })
		} else if c.Kind == transcript.LintOK && want.Runner == nil {
			// What a compiler shows in passing is not the work of a linter that is named.
			return keep(c.results(c.jobs...), func(r *Run) bool { return r.Has(c.jobs...) })
		}
		return prefer(c.results(c.jobs...), func(r *Run) bool { return r.Language == want.Language })
	}
	c.pinned = true
	if exact := keep(own, func(r *Run) bool { return r.hasWords(named.Args) }); len(exact) > 0 && len(named.Args) > 0 {
		first := exact[0]
		own = keep(own, func(r *Run) bool {
			asked := len(r.Filters) == len(first.Filters) && len(r.Targets) == len(first.Targets)
			return slices.Contains(exact, r) && (asked || r.Whole()) || r.Passed() && r.covers(first)
		})
	}
	// A task's failing runner is its failure, though the task hid it.
	hidden := keep(runs, func(r *Run) bool {
		return r.Failed() && slices.ContainsFunc(own, func(task *Run) bool { return task.Passed() && r.descendsFrom(task) })
	})
	return keep(c.runs, func(r *Run) bool { return slices.Contains(own, r) || slices.Contains(hidden, r) })
}

// sameProgram reports whether a run is of the program, and the subcommands or
// task, that a message names. Its purpose is want.
func (r *Run) sameProgram(named runner.Command, want *runner.Purpose) bool {
	title := strings.Fields(r.Title)
	if want.Runner == nil {
		// "clippy" is cargo clippy, and "vet" is go vet.
		return len(named.Args) == 0 && slices.Contains(title, named.Name) ||
			r.Words[0] == named.Name && (r.Runner == nil || len(named.Args) == 0)
	}
	wanted := strings.Fields(want.Title)
	plain := func(word string) bool { return word == "run" || word == "check" && len(title) != len(wanted) }
	if want.Wraps {
		plain = func(word string) bool { return word == "run" }
	}
	same := slices.Equal(slices.DeleteFunc(slices.Clone(title), plain), slices.DeleteFunc(slices.Clone(wanted), plain))
	if want.Runner == r.Runner && want.Runner.Tasks == runner.AllTasks && len(wanted) > 1 {
		return !slices.ContainsFunc(wanted, func(task string) bool { return !slices.Contains(title, task) })
	}
	namesTasks := want.Wraps && want.Runner.Tasks != runner.FixedTask
	return same || !namesTasks && want.Runner == r.Runner && title[0] == wanted[0]
}

// hasWords reports whether a run got all of the arguments that a message gives it.
func (r *Run) hasWords(args []string) bool {
	return !slices.ContainsFunc(args, func(arg string) bool {
		if strings.ContainsAny(arg, `*<$"'…`) || arg == "..." || arg == "run" {
			return false // the shell or the writer has changed it
		}
		same := func(word string) bool { return path.Clean(word) == path.Clean(arg) || strings.HasSuffix(word, "/"+arg) }
		return !slices.ContainsFunc(r.Words[1:], same)
	})
}

// launchers come before the program that a message is about.
var launchers = [][]string{
	{"rtk"}, {"mise", "exec"}, {"npx"}, {"bunx"}, {"uvx"}, {"env"}, {"time"}, {"sudo"}, {"nice"}, {"timeout"}, {"$"},
	{"uv", "run"}, {"poetry", "run"}, {"pipenv", "run"}, {"pnpm", "exec"}, {"npm", "exec"}, {"bundle", "exec"},
}

// parseCommands reads a command line as a message gives it. It leaves out the
// filters at the end of a pipe, and what starts no program.
func parseCommands(line string) (commands []runner.Command) {
	piped := false
	for line != "" {
		text, rest, joint := line, "", ""
		if at := separator.FindStringIndex(line); at != nil {
			text, joint, rest = line[:at[0]], line[at[0]:at[1]], line[at[1]:]
		}
		if c := parseCommand(text); c.Name != "" && !piped && !slices.Contains(builtins, c.Name) {
			commands = append(commands, c)
		}
		line, piped = rest, joint == "|"
	}
	return commands
}

var builtins = strings.Fields("cd export source . set unset echo printf true false pushd popd pwd test [ " +
	"exit kill type command alias for do done if then fi while nvm")

func parseCommand(text string) runner.Command {
	words := strings.Fields(text)
	if i := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word, `>#"'`) }); i > 0 {
		words = words[:i]
	}
	for len(words) > 0 {
		n := launcherLength(words)
		if n == 0 {
			break
		}
		words = words[n:]
	}
	return runner.Parse(words)
}

// launcherLength returns how many words only prepare for the program after them.
// A launcher with options stays, since its values cannot be told from that program.
func launcherLength(words []string) int {
	if strings.Contains(words[0], "=") || strings.ContainsAny(words[0][:1], "0123456789") {
		return 1
	}
	for _, launcher := range launchers {
		n := len(launcher)
		switch {
		case n >= len(words) || !slices.Equal(launcher, words[:n]):
		case words[n] == "--":
			return n + 1
		case !strings.HasPrefix(words[n], "-"):
			return n
		}
	}
	return 0
}
