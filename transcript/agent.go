package transcript

import (
	"errors"
	"io"
	"io/fs"
	"time"
)

// An Agent is the description that one agent's package fills in. It says where
// the agent's files are and parses their content; it opens nothing itself.
type Agent struct {
	Name string
	// Profile is the agent's YAML file. Its first document holds Files and Moves.
	Profile string
	Files   Files
	// Moves maps an environment variable to the folder that its value replaces.
	Moves map[string]string

	// Preludes are the environment variables that name a file which it runs before
	// each command, and Prefix the one that names a program to run commands through.
	Preludes []string
	Prefix   string
	// Wrapper is the one that names a command through which it starts itself again.
	// That is given its executable, or the Link to it that its installer keeps.
	Wrapper, Link string
	// Overrides are those that name a further settings file, or hold its text.
	Overrides []string

	// Detect reports whether a JSON object is a record of its transcripts.
	Detect func(record Value) bool
	// New returns the parser for one transcript, which reports to log.
	New func(log *Log) Parser
	// Pause is set if nothing marks the end of its turns. A message that no call
	// has followed for so long is then taken to have ended one.
	Pause time.Duration
	// Store is set if it keeps transcripts as something other than JSON.
	Store *Store

	// Settings, if set, reads what one of its settings or extension files makes
	// it run. The name's extension gives the syntax.
	Settings func(name string, data []byte) (*Setup, error)
	// Flags, if set, returns the configuration on its command line.
	Flags func(argv []string) []Flag
	// OwnResults is a glob of the tools whose results are the agent's own words or
	// the person's. A subagent's report is one: what it read is in its own calls.
	OwnResults string
	// Hooks is set if it can run the gate.
	Hooks *Hooks
}

// Files says where an agent keeps things. Each list holds glob patterns that
// start with ~/ for the home, with **/ for the home or any working directory
// and its parents, or with / for the system.
type Files struct {
	// Dir is the agent's own folder in the home, which holds its transcripts.
	Dir         string   `yaml:"dir"`
	Transcripts []string `yaml:"transcripts"`
	// Cwd names a file in a folder above a transcript that holds the session's
	// working directory.
	Cwd string `yaml:"cwd"`
	// Snapshots hold the state of the person's shell, which each command loads.
	Snapshots []string `yaml:"snapshots"`
	// Preludes are shell code that it runs before each command.
	Preludes []string `yaml:"preludes"`
	// Settings configure its hooks, servers and permissions.
	Settings []string `yaml:"settings"`
	// Extensions are skills, commands and subagents, which may name things to run.
	Extensions []string `yaml:"extensions"`
	// Plugins are folders, and InPlugin the settings and extensions within one.
	Plugins  []string `yaml:"plugins"`
	InPlugin []string `yaml:"in_plugin"`
	// Controls are the other files that decide what it may do. They are not read.
	Controls []string `yaml:"controls"`
	// Credentials hold what it signs in with. They are never opened.
	Credentials []string `yaml:"credentials"`
}

// Configuration returns the patterns of all the files that [Agent.Settings] reads.
func (f *Files) Configuration() []string {
	var all []string
	all = append(all, f.Settings...)
	all = append(all, f.Extensions...)
	for _, folder := range f.Plugins {
		for _, file := range f.InPlugin {
			all = append(all, folder+"/"+file)
		}
	}
	return all
}

// A Flag is configuration that an agent is given on its command line. Paths
// may be relative to its working directory.
type Flag struct {
	// File is a settings file. With Text it only gives the syntax, as ".toml".
	File string
	// Text is settings that are spelled out.
	Text string
	// Plugin is a plugin's folder.
	Plugin string
}

// A Parser reads the records of one transcript, in order.
type Parser interface {
	// Parse reads one JSON object. It ignores what it does not know.
	Parse(record Value)
}

// A Store is a kind of transcript that is not JSON text, such as a database.
type Store struct {
	// Magic is how such a file begins, and Ext ends its name. One that is still
	// empty is known by its name alone.
	Magic, Ext string
	// Companions are the suffixes that name the other files of the same store.
	Companions []string
	// Open returns a reader that reports to log. It may leave out what is older
	// than since, unless that is zero.
	Open func(log *Log, since time.Time) StoreReader
}

// A StoreReader reads one store as it changes.
type StoreReader interface {
	// Read reads what is new. With check, it also compares what it read before.
	Read(file StoreFile, companion Companion, check bool) error
}

// A Companion returns the file of a store that has that suffix, or fs.ErrNotExist.
// It stays open until Read returns.
type Companion func(suffix string) (StoreFile, error)

// A StoreFile is an open file of a store.
type StoreFile interface {
	io.ReaderAt
	Stat() (fs.FileInfo, error)
}

// ErrNoSessions says that a store is not the agent's, or not yet.
var ErrNoSessions = errors.New("the store holds no sessions")
