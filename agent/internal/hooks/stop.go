package hooks

import "tracekit/transcript"

// StopSettings returns JSON settings that only run a hook at the named end of a turn.
func StopSettings(event string, hook *transcript.ManagedHook, timeout int) ([]byte, error) {
	return Indented(struct {
		Hooks map[string][]Group `json:"hooks"`
	}{map[string][]Group{event: {NewGroup(hook, transcript.HookStop, timeout)}}})
}
