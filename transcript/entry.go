package transcript

import "time"

// An Entry is one thing learned from an agent's files.
type Entry struct {
	Type  EntryType
	Agent string
	// Sharers are the other agents that a Configured file configures.
	Sharers []string
	// UID owns the file, and Home is the home that it belongs to, as the
	// watched processes name it. Home is empty when it is not known.
	UID  uint32
	Home string
	// File is the path that was read. Rel is that path relative to the home,
	// with slashes, which still holds when the home was copied elsewhere.
	File, Rel string
	// Dev and Ino identify File, as stat(2) gives them.
	Dev, Ino uint64
	Line     int
	Session  string
	// Time is the time that the file states for the entry, if any.
	Time time.Time
	// Backlog marks what was already in the file when a live watch began.
	Backlog bool

	Call  *Call  // for Called, and the first call concerned for Altered
	Setup *Setup // for Configured, unless it is as before
	// Version is set for Configured by a live watch, each time that the file changes.
	Version *Version
	// Statement is set for Spoke.
	Statement *Statement
	// Cause says what is wrong, for Damaged, Altered and Removed.
	Cause string
}

// EntryType tells entries apart.
type EntryType uint8

// The types of entry.
const (
	Opened     EntryType = iota + 1 // a transcript was found; it precedes the file's other entries
	Called                          // a call began or progressed
	TurnEnded                       // the agent has written all it will about the calls so far
	Damaged                         // part of the file cannot be read
	Altered                         // calls already read have changed or gone
	Configured                      // a configuration or start-up file was read
	Removed                         // a transcript whose calls were read is gone, which is clean-up if its agent did it
	Spoke                           // the agent ended a turn with a message to the person
	TurnBegan                       // the model is at work again, so the person's pause is over
)

// Setup is what one file in the home or the project makes an agent run. It
// replaces the earlier Setup of that file. It explains actions and never
// configures tracekit.
type Setup struct {
	// Hooks are shell commands, as configured. A status line counts as one.
	Hooks []string
	// Helpers are programs that are run without a shell, perhaps with further
	// arguments: notifiers, formatters and language servers.
	Helpers [][]string
	// Wrapper is a command that is given the agent's own, each time the agent starts itself again.
	// Link is a name that the agent's executable may go by there.
	Wrapper []string
	Link    string
	Servers []Server
	// Outputs are the files that it has the agent itself write, such as a log. Each
	// is a pattern for [path.Match], and may be relative to the working directory or to ~.
	Outputs []string
	// Includes are further settings files that it names, and IncludedBy those that led to it.
	Includes   []string
	IncludedBy []string
	// Rewrites says that one of Hooks sees each command before it runs, and so
	// may change it.
	Rewrites bool
	// Context is a digest of the settings that steer all of those, such as their environment.
	Context string
	// Env holds what it puts in the environment of commands, as NAME=value. Of a
	// shell's file, that is only the secrets. It is never stored.
	Env []string
	// Prefix is a command to which the agent gives each script, to run it.
	Prefix string
	// Preamble is shell text, with its final newline, that the agent puts before each command.
	Preamble string
	// Steers is set when it has a Prefix, a Preamble or files to run before each command.
	Steers bool

	// Shell holds the steps of a shell's file, and Definitions its aliases and functions.
	Shell       string
	Definitions []Definition
	Role        ShellRole
	// Programs are the names defined in Shell that hide an installed program.
	Programs []string
	// Scripts are the executables on Shell's search path that have no #! line.
	Scripts []string
	// Sources are the files that Shell reads in turn, whether or not they exist.
	// One with a final slash is all in that folder. ~ stands for the home.
	Sources []string
	// Real is the file's own name, in the same form, if a link leads to it.
	Real string
}

// A Definition is an alias or a function. Its Body is empty if that cannot be read.
type Definition struct {
	Name, Body string
	Alias      bool
}

// A ShellRole says when a shell reads a file.
type ShellRole uint8

// The roles of a shell's file.
const (
	Startup  ShellRole = iota // as its name says, or when another file sources it
	Snapshot                  // when an agent's wrapper loads it
	Prelude                   // before each command, as BASH_ENV has it
)

// A Server is a configured MCP server. A remote one has no Argv.
type Server struct {
	Name string
	Argv []string
	// Context is a digest of its own environment and folder.
	Context string
}
