package codex

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"tracekit/transcript"
)

// attach gives the stop hook on the command line. Codex runs a hook only if it
// has the hash of its definition, so that is given too: the flag that skips the
// check would also run every hook that the person has not yet trusted.
func attach(hook *transcript.ManagedHook, _ string) (transcript.Attachment, error) {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(hook.Passing); err != nil {
		return transcript.Attachment{}, err
	}
	command := strings.TrimSpace(quoted.String()) // a JSON string is a TOML string too

	// The hash is of JSON with its keys in order.
	const identity = `{"event_name":"stop","hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]}`
	hash := sha256.Sum256(fmt.Appendf(nil, identity, command, hook.Seconds))
	return transcript.Attachment{Args: []string{
		"-c", fmt.Sprintf(`hooks.Stop=[{hooks=[{type="command",command=%s,timeout=%d}]}]`, command, hook.Seconds),
		"-c", fmt.Sprintf(`hooks.state={"/<session-flags>/config.toml:stop:0:0"={trusted_hash="sha256:%x"}}`, hash),
	}}, nil
}
