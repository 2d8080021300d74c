// Package reader reads a user's transcripts in a process that has only that
// user's access to files. Transcripts are hostile, so root never parses them.
//
// [Serve] is that process. A [Client] is the other end: it never blocks its
// caller, and starts the process again if it ends or falls silent.
package reader

import (
	"tracekit/internal/launch"
	"tracekit/internal/tail"
	"tracekit/transcript"
)

// Command is the argument with which a [Client] starts this program again. That
// process must call [Serve].
const Command = "read-transcripts"

// A Spec is the first message to a reader.
type Spec struct {
	User    launch.User
	Options tail.Options
	// Inside says that the reader was started by [StartInside].
	Inside bool
}

// A request asks a reader for everything written so far.
type request struct {
	// Launches are the agents that have started since the last request.
	Launches []tail.Launch
	// Last also asks for a check of everything read, and ends the reader.
	Last bool
}

// A reply has one field set.
type reply struct {
	Entry *transcript.Entry
	// Changed says that a request would bring something. It comes once between requests.
	Changed bool
	// Done ends the answer to a request, or to the spec. Error may come with it.
	Done  bool
	Error string
}
