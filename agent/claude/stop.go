package claude

import (
	"tracekit/agent/internal/hooks"
	"tracekit/transcript"
)

// attach gives the stop hook as a plugin. Claude Code takes any number of those,
// while a second --settings would replace the person's own.
func attach(hook *transcript.ManagedHook, dir string) (transcript.Attachment, error) {
	settings, err := hooks.StopSettings("Stop", hook, hook.Seconds)
	return transcript.Attachment{
		Args: []string{"--plugin-dir=" + dir + "/tracekit"},
		Files: map[string][]byte{
			"tracekit/.claude-plugin/plugin.json": []byte(`{"name": "tracekit"}`),
			"tracekit/hooks/hooks.json":           settings,
		},
	}, err
}
