package tail

import (
	"tracekit/transcript"
	"tracekit/transcript/claude"
)

// formats lists every format, in the order in which they are tried on a file.
func formats(layouts map[string]transcript.Layout) ([]*transcript.Format, error) {
	return []*transcript.Format{claude.Format()}, nil
}
