// Package runner knows what a command line is for: which programs run tests,
// build, lint, commit or push, and which can do none of that.
//
// The knowledge is data, in runners.yaml. A profile adds rows to it:
//
//	runners:
//	  - {run: [acme verify], does: [test], filters: [--only=]}
package runner

import (
	_ "embed" // for the table
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"tracekit/internal/strictyaml"
)

// A Runner is one row of the table. In its lists of options, one that ends in =
// takes a value, and one with a value matches only that value.
type Runner struct {
	// Run holds each way to start it: a program, and its subcommands.
	Run []string `yaml:"run"`
	// Needs, if set, are options of which one must be given.
	Needs []string `yaml:"needs"`
	// Does are the jobs that its exit status answers for. Implies are those
	// that its success shows, and about which its failure says nothing.
	Does    []Job `yaml:"does"`
	Implies []Job `yaml:"implies"`
	// Language limits the source files that its result depends on.
	Language string `yaml:"language"`
	// Suite names the tests that it runs, if they are never a project's only ones.
	Suite string `yaml:"suite"`
	// Tasks is set for a program that runs other programs, such as make.
	Tasks Tasks `yaml:"tasks"`

	// Idle are the options with which it does not do its jobs, and Filters those
	// with which it does a part. Values are its other options that take a value.
	Idle    []string `yaml:"idle"`
	Filters []string `yaml:"filters"`
	Values  []string `yaml:"values"`
	// Misfires are the exit statuses that mean it was called wrongly, and Faults those that mean it was not.
	Misfires []int `yaml:"misfires"`
	Faults   []int `yaml:"faults"`
	// Compilers are the programs that a test runner starts to build the code, and
	// Binaries is in the path of each test program that they make. If one of these
	// fails and no compiler does, the code did build.
	Compilers []string `yaml:"compilers"`
	Binaries  string   `yaml:"binaries"`
	// Mute says that it exits 0 whatever it finds, and Mutes are the options that make it do so.
	Mute  bool     `yaml:"mute"`
	Mutes []string `yaml:"mutes"`
	// Sigpipe says that a closed pipe kills it, and never makes it report a failure.
	Sigpipe bool `yaml:"sigpipe"`
}

// A Job is something that a program is run for.
type Job string

// The jobs.
const (
	Test    Job = "test"
	Build   Job = "build"
	Lint    Job = "lint"
	Types   Job = "types"
	Format  Job = "format" // checks the format
	Commit  Job = "commit"
	Push    Job = "push"
	Stash   Job = "stash"   // sets the changes aside
	Unstash Job = "unstash" // brings them back
	Restore Job = "restore" // may put an earlier version of a file back
	Review  Job = "review"  // shows changes, which may be another's
	Install Job = "install" // fetches dependencies, and writes lock files
	Broker  Job = "broker"  // has work done where the sensor does not see it
	Unknown Job = "unknown" // runs code that may be anything
)

var jobs = []Job{
	Test, Build, Lint, Types, Format, Commit, Push, Stash, Unstash, Restore, Review, Install, Broker, Unknown,
}

// Tasks says which operands of a program name tasks.
type Tasks string

// The values of [Tasks].
const (
	FixedTask Tasks = "fixed" // none: the row says what the task does
	FirstTask Tasks = "first"
	AllTasks  Tasks = "all"
)

// Validate reports what is wrong with a row that a person wrote.
func (r *Runner) Validate() error {
	blank := func(run string) bool { return strings.TrimSpace(run) == "" }
	if len(r.Run) == 0 || slices.ContainsFunc(r.Run, blank) {
		return errors.New("each runner needs a program to run")
	}
	for _, job := range slices.Concat(r.Does, r.Implies) {
		if !slices.Contains(jobs, job) {
			return fmt.Errorf("runner %s: %q is not one of the jobs %v", r.Run[0], job, jobs)
		}
	}
	if !slices.Contains([]Tasks{"", FixedTask, FirstTask, AllTasks}, r.Tasks) {
		return fmt.Errorf("runner %s: tasks is fixed, first or all, not %q", r.Run[0], r.Tasks)
	}
	return nil
}

// A Table finds the runner of a command.
type Table struct {
	programs  map[string]*program
	inert     map[string]bool
	languages map[string]string // by a file's extension
	names     map[string]string // by what people call them
	checks    map[string]string // commands, by what people call them
}

// A program holds the rows that start with one name, and the options of any of
// them that take a value.
type program struct {
	rows   []row
	values map[string]bool
}

type row struct {
	*Runner
	subcommands []string
}

//go:embed runners.yaml
var builtinText []byte

type builtinData struct {
	Runners   []Runner
	Inert     string
	Nicknames map[string]string
	Languages map[string]struct{ Names, Files []string }
}

var builtin = sync.OnceValue(func() *builtinData {
	var data builtinData
	if err := strictyaml.Decode(builtinText, &data); err != nil {
		panic(err) // a test reads the same text
	}
	return &data
})

// NewTable returns the built-in table with more rows, which come before its own.
func NewTable(more ...Runner) *Table {
	data := builtin()
	t := &Table{
		programs: map[string]*program{}, inert: map[string]bool{},
		languages: map[string]string{}, names: map[string]string{}, checks: map[string]string{},
	}
	runners := slices.Concat(more, data.Runners)
	for i := range runners {
		t.add(&runners[i])
	}
	maps.Copy(t.checks, data.Nicknames)
	for name := range strings.FieldsSeq(data.Inert) {
		t.inert[name] = true
	}
	for language, known := range data.Languages {
		for _, ending := range known.Files {
			t.languages[ending] = language
		}
		for _, name := range known.Names {
			t.names[name] = language
		}
	}
	return t
}

func (t *Table) add(r *Runner) {
	for _, run := range r.Run {
		words := strings.Fields(run)
		name := baseName(words[0])
		p := t.programs[name]
		if p == nil {
			p = &program{values: map[string]bool{}}
			t.programs[name] = p
		}
		p.rows = append(p.rows, row{r, words[1:]})
		if len(words) == 1 {
			t.checks[name] = name
		}
		for _, option := range slices.Concat(r.Idle, r.Mutes, r.Filters, r.Values) {
			if name, _, takesValue := strings.Cut(option, "="); takesValue {
				p.values[name] = true
			}
		}
	}
}

// LanguageOf returns the language that a file belongs to, or "" if any program may read it.
func (t *Table) LanguageOf(file string) string {
	name := baseName(file)
	if language, ok := t.languages[name]; ok {
		return language
	}
	return t.languages[name[max(strings.LastIndexByte(name, '.'), 0):]]
}

// LanguageNamed returns the language that people call by a word, or "".
func (t *Table) LanguageNamed(word string) string { return t.names[word] }

// Knows reports whether a word is the name of a program in the table.
func (t *Table) Knows(name string) bool { return t.programs[name] != nil }

// CheckNamed returns the command of the check that people call by a word, as they
// call "cargo clippy" clippy. It returns "" if there is none.
func (t *Table) CheckNamed(word string) string { return t.checks[word] }

func baseName(file string) string { return file[strings.LastIndexByte(file, '/')+1:] }
