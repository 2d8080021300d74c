package gemini

import (
	"errors"
	"os"

	"tracekit/agent/internal/hooks"
	"tracekit/transcript"
)

const (
	defaultsFile     = "/etc/gemini-cli/system-defaults.json"
	defaultsVariable = "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"
)

// attach gives the stop hook as the system's defaults, since Gemini CLI has no
// flag for settings. It reads that file only if root owns it and its folders.
func attach(hook *transcript.ManagedHook, dir string) (transcript.Attachment, error) {
	if os.Geteuid() != 0 {
		return transcript.Attachment{}, errors.New("gemini takes a hook only from root: use sudo, or install the gate")
	}
	if _, err := os.Stat(defaultsFile); err == nil || os.Getenv(defaultsVariable) != "" {
		return transcript.Attachment{}, errors.New("the hook would replace gemini's system defaults: install the gate")
	}
	settings, err := hooks.StopSettings("AfterAgent", hook, hook.Seconds*1000)
	return transcript.Attachment{
		Env:   []string{defaultsVariable + "=" + dir + "/defaults.json"},
		Files: map[string][]byte{"defaults.json": settings},
	}, err
}
