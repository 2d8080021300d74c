package action

import "tracekit/sensor"

// A FileChange is one change that an agent's own process made to a file, however
// many effects it took: an open and a truncate, or a temporary file and its rename.
type FileChange struct {
	Base
	// Wrote and Removed are paths. A move has both; a new folder is Wrote.
	Wrote, Removed string
	// Partial is set when only the last part of its paths is known.
	Partial bool
	// Fills is set when it only adds to a work tree that the agent had just made.
	Fills bool
	// Last is the effect that says what the change was.
	Last sensor.Effect
	// Transcript is the one that it tampered with, if any.
	Transcript string
	// Excuse says why it needs no call, if it has had none and that is so.
	Excuse string
}

// IsFolder reports whether it made a folder.
func (c *FileChange) IsFolder() bool { return c.Last.Kind == sensor.Mkdir }

// GivesContent reports whether an effect can be what fills a file or takes it
// away. A mode, a folder or a symbolic link is not.
func GivesContent(fx *sensor.Effect) bool {
	return fx.Kind != sensor.Mkdir && fx.Kind != sensor.Chmod && fx.Flags&sensor.Symbolic == 0
}
