package pi

import (
	_ "embed" // the profile

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

//go:embed pi.yaml
var profile string

// Agent describes pi.
func Agent() *transcript.Agent {
	return &transcript.Agent{
		Profile:  profile,
		Detect:   detect,
		New:      func(log *transcript.Log) transcript.Parser { return &parser{log: log} },
		Settings: setup.Reader(settings),
	}
}
