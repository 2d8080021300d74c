package runner

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// A Purpose is what one command line is for. Its zero value is for nothing that
// a claim could rest on.
type Purpose struct {
	// Runner is its row of the table, if it has one.
	Runner *Runner
	// Title is the program with its subcommands or tasks, as in "make test".
	Title         string
	Does, Implies []Job
	// Guessed is set when only a script's name or a vague task's suggests Does.
	Guessed bool
	// Idle is set when an option keeps it from its jobs, as --dry-run does.
	Idle bool
	// Mute is set when it exits 0 whatever it finds.
	Mute bool
	// Wraps is set when the programs that it starts are runs in their own right.
	Wraps bool

	Language, Suite string
	// Dir is the folder that it works in. Targets are the paths that it is asked
	// about, which is Dir alone if it is given none.
	Dir     string
	Targets []string
	Filters []string
}

// Has reports whether its exit status answers for one of the jobs.
func (p *Purpose) Has(jobs ...Job) bool { return intersect(p.Does, jobs) }

// Shows reports whether its success shows that one of the jobs succeeded.
func (p *Purpose) Shows(jobs ...Job) bool { return p.Has(jobs...) || intersect(p.Implies, jobs) }

// Whole reports whether it was asked about everything in its folder.
func (p *Purpose) Whole() bool { return len(p.Filters) == 0 && slices.Contains(p.Targets, p.Dir) }

func intersect[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(v T) bool { return slices.Contains(b, v) })
}

var (
	helpOptions   = []string{"-h", "--help", "--version"}
	folderOptions = []string{"-C", "--prefix", "--cwd", "--dir", "--directory"}
	// wholeProject are the values with which a filter leaves out nothing.
	wholeProject = []string{".", "./", "tsconfig.json", "Cargo.toml"}
	// allCode and allTests are the operands that name all of a project's.
	allCode  = []string{"src", "all"}
	allTests = []string{"tests", "test", "spec"}
)

// Purpose says what a command is for when it starts in the folder dir.
func (t *Table) Purpose(c Command, dir string) Purpose {
	if !t.Knows(c.Name) && t.Knows(unversioned(c.Name)) {
		c.Name = unversioned(c.Name)
	}
	p := Purpose{Title: c.Name, Dir: dir, Targets: []string{dir}}
	known := t.programs[c.Name]
	switch {
	case c.Inline:
		p.Does = []Job{Unknown}
	case known != nil:
		known.describe(c, &p)
	case !t.inert[c.Name] && !c.IsShell():
		t.guess(c, &p)
	}
	return p
}

func (p *program) describe(c Command, purpose *Purpose) {
	options, operands := p.split(c.Args)
	given := func(listed []string) bool {
		return slices.ContainsFunc(options, func(o option) bool { return o.is(listed) })
	}
	var best *row
	for i := range p.rows {
		r := &p.rows[i]
		n := len(r.subcommands)
		fits := n <= len(operands) && slices.Equal(r.subcommands, operands[:n]) && (r.Needs == nil || given(r.Needs))
		if fits && (best == nil || n > len(best.subcommands)) {
			best = r
		}
	}
	if best == nil || given(helpOptions) {
		return
	}
	purpose.Runner, purpose.Language, purpose.Suite = best.Runner, best.Language, best.Suite
	purpose.Title = strings.Join(append([]string{c.Name}, best.subcommands...), " ")
	purpose.Does, purpose.Implies, purpose.Wraps = best.Does, best.Implies, best.Tasks != ""
	purpose.Mute = best.Mute || given(best.Mutes)
	for _, o := range options {
		switch {
		case o.is(best.Filters) && !slices.Contains(wholeProject, o.value):
			purpose.Filters = append(purpose.Filters, o.name+"="+o.value)
		case o.is(folderOptions) && o.value != "":
			purpose.Dir = resolve(purpose.Dir, o.value)
		}
	}
	purpose.aim(purpose.takeTasks(operands[len(best.subcommands):], best.Tasks))
	if given(best.Idle) {
		purpose.Does, purpose.Idle = nil, true
	}
}

// takeTasks learns the jobs from the operands that name tasks, and returns the others.
func (p *Purpose) takeTasks(operands []string, tasks Tasks) (rest []string) {
	named := 0
	for _, operand := range operands {
		isTask := tasks == AllTasks || tasks == FirstTask && named == 0
		switch {
		case !isTask:
			rest = append(rest, operand)
		case strings.Contains(operand, "=") || isNumber(operand):
		default:
			if named == 0 {
				p.Does = nil // the row's jobs are those of its default task
			}
			named++
			p.Title += " " + operand
			p.addTask(operand)
		}
	}
	return rest
}

func (p *Purpose) aim(operands []string) {
	p.Targets = nil
	for _, operand := range operands {
		operand = path.Clean(strings.TrimSuffix(strings.ReplaceAll(operand, "::", "/"), "..."))
		// A linter that is given only the tests has not seen the code.
		testsAreAll := p.Has(Test) || len(operands) > 1
		if slices.Contains(allCode, operand) || testsAreAll && slices.Contains(allTests, operand) {
			operand = "."
		}
		if !isNumber(operand) {
			p.Targets = append(p.Targets, resolve(p.Dir, operand))
		}
	}
	if p.Targets == nil {
		p.Targets = []string{p.Dir}
	}
}

// guess describes a program that is in no list. Its name may say that it is a test.
func (t *Table) guess(c Command, p *Purpose) {
	p.Does, p.Wraps = []Job{Unknown}, true
	words := Words(strings.TrimSuffix(c.Name, path.Ext(c.Name)))
	if len(words) > 1 && words[0] == "run" {
		words = words[1:]
	}
	if len(words) == 0 || intersect(words, choreWords) || intersect(c.Args, helpOptions) {
		return
	}
	first, last := words[0], words[len(words)-1]
	if !slices.Contains(testWords, first) && !slices.Contains(testWords, last) {
		return
	}
	p.Does, p.Guessed = []Job{Test}, true
	p.Language = t.LanguageOf(c.Name)
	if len(words) > 1 {
		p.Targets = []string{resolve(p.Dir, c.Name)}
	}
}

// Words returns the runs of letters and digits in a text, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func isNumber(word string) bool { return word != "." && strings.Trim(word, "0123456789.") == "" }

func resolve(dir, file string) string {
	if path.IsAbs(file) {
		return path.Clean(file)
	}
	return path.Join(dir, file)
}
