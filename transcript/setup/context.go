package setup

import (
	"slices"
	"strings"

	"tracekit/transcript"
)

// contextOf returns a digest of the settings beneath v that steer a command
// without being part of it, or "" if there are none. Servers have their own.
func contextOf(v transcript.Value) string {
	settings := appendContext(nil, v, "", false, 2*maxDepth)
	if len(settings) == 0 {
		return ""
	}
	slices.Sort(settings)
	return transcript.Digest(settings...)
}

func appendContext(settings []string, v transcript.Value, key string, steers bool, depth int) []string {
	if depth == 0 || !v.IsObject() && !v.IsArray() {
		if steers {
			settings = append(settings, key+"="+v.String())
		}
		return settings
	}
	for name, member := range v.Members() {
		switch {
		case steers:
			settings = appendContext(settings, member, key+"."+name, true, depth-1)
		case !strings.HasPrefix(name, "mcp"):
			settings = appendContext(settings, member, name, isContext(name), depth-1)
		}
	}
	return settings
}

func isContext(key string) bool {
	switch key {
	case "env", "environment", "envFile", "env_vars", "shell_environment_policy", "cwd", "shell":
		return true
	}
	return false
}
