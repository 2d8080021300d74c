package setup

import (
	"slices"
	"strings"

	"tracekit/transcript"
)

// Values returns the values that argv gives to an option with one of these
// names, as NAME=VALUE or in up to most arguments after NAME.
func Values(argv []string, most int, names ...string) (values []string) {
	wanted := 0
	for _, arg := range argv {
		name, value, joined := strings.Cut(arg, "=")
		switch named := slices.Contains(names, name); {
		case arg == "--":
			return values
		case named && joined:
			values, wanted = append(values, value), 0
		case named:
			wanted = most
		case strings.HasPrefix(arg, "-"):
			wanted = 0
		case wanted > 0:
			values, wanted = append(values, arg), wanted-1
		}
	}
	return values
}

// JSONOrFile returns the flag for a value that is a JSON object or a file's path.
func JSONOrFile(value string) transcript.Flag {
	if strings.HasPrefix(strings.TrimSpace(value), "{") {
		return transcript.Flag{File: ".json", Text: value}
	}
	return transcript.Flag{File: value}
}
