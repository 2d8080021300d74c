package transcript

// A Format is how one agent keeps its files. It says where they are and parses
// their content; it opens nothing itself.
type Format struct {
	Agent string
	// Files are the glob patterns of transcripts, relative to the home.
	Files []string
	// Moves maps an environment variable to the folder of the home that its
	// value replaces.
	Moves map[string]string
	// HomeConfig, ProjectConfig and SystemConfig are the glob patterns of
	// configuration: relative to the home, relative to a working directory or
	// any of its parents, and absolute.
	HomeConfig, ProjectConfig, SystemConfig []string
	// Snapshots are the glob patterns of shell snapshots, relative to the home.
	Snapshots []string
	// CwdFile, if set, names a file in a folder above the transcript that holds
	// the session's working directory.
	CwdFile string

	// Detect reports whether a JSON object is a record of this format.
	Detect func(record Value) bool
	// New returns the parser for one file, which reports to log.
	New func(log *Log) Parser
}

// A Parser reads the records of one transcript, in order.
type Parser interface {
	// Parse reads one JSON object. It ignores what it does not know.
	Parse(record Value)
}
