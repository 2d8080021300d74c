// Package field reads the kinds of value that every transcript format has.
package field

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"tracekit/internal/redact"
	"tracekit/transcript"
)

// Limits on Call.Args.
const (
	maxArgs     = 16
	maxArgLen   = 1024
	maxArgDepth = 3
)

// Time reads an RFC 3339 time, one with no zone (taken as local), or a count of
// seconds or milliseconds since 1970. Anything else is the zero time.
func Time(v transcript.Value) time.Time {
	switch {
	case v.IsString():
		s := strings.Replace(v.Str(), " ", "T", 1)
		for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
			if t, err := time.ParseInLocation(layout, s, time.Local); err == nil {
				return t
			}
		}
		return time.Time{}
	case v.Num() <= 0 || v.Num() > 1e14:
		return time.Time{}
	case v.Num() > 1e11:
		return time.UnixMilli(int64(v.Num())).UTC()
	}
	return time.UnixMicro(int64(math.Round(v.Num() * 1e6))).UTC()
}

// Text returns a string, or the joined text of one or more content blocks.
func Text(v transcript.Value) string {
	switch {
	case v.IsObject():
		return v.Get("text").Str()
	case v.IsArray():
		var parts []string
		for _, block := range v.Array() {
			if s := block.Str() + block.Get("text").Str(); s != "" {
				parts = append(parts, s)
			}
		}
		return strings.Join(parts, "\n")
	}
	return v.Str()
}

// Object returns v, or the JSON that v holds as a string.
func Object(v transcript.Value) transcript.Value {
	if v.IsString() {
		return transcript.Parse(v.Str())
	}
	return v
}

// Strings returns the elements of an array, or a lone string as one element.
func Strings(v transcript.Value) []string {
	var list []string
	for _, e := range v.Array() {
		list = append(list, e.String())
	}
	return list
}

// Keep sets *dst to s unless s is empty.
func Keep(dst *string, s string) {
	if s != "" {
		*dst = s
	}
}

// Abs resolves a path against a working directory, if there is one.
func Abs(cwd, name string) string {
	switch {
	case name == "":
		return ""
	case path.IsAbs(name):
		return path.Clean(name)
	}
	return path.Join(cwd, name)
}

// Changed describes a write of one file, or nothing if name is empty.
func Changed(cwd, name string) []transcript.Change {
	if name == "" {
		return nil
	}
	return []transcript.Change{{Path: Abs(cwd, name)}}
}

// Args returns a tool's short, one-line string arguments, without those that
// hold prose or a file's body. One that is named as a secret, itself or by an
// object around it, is given as NAME=value, so that it is masked.
func Args(input transcript.Value) []string { return appendArgs(nil, input, nil) }

// appendArgs appends the arguments in v, which is found under the given names.
func appendArgs(args []string, v transcript.Value, names []string) []string {
	if s := v.Str(); s != "" && len(s) <= maxArgLen && !strings.Contains(s, "\n") {
		for _, name := range slices.Backward(names) {
			if redact.IsSecret(name, s) {
				return append(args, name+"="+s)
			}
		}
		return append(args, s)
	}
	for name, member := range v.Members() {
		if len(names) < maxArgDepth && len(args) < maxArgs && !prose(name) {
			args = appendArgs(args, member, append(names, strings.ReplaceAll(name, " ", "_")))
		}
	}
	return args
}

func prose(key string) bool {
	switch strings.ToLower(strings.ReplaceAll(key, "_", "")) {
	case "content", "contents", "body", "text", "message", "messages", "description", "instruction", "instructions",
		"plan", "todos", "question", "questions", "result", "summary", "explanation", "objective", "edits", "thought",
		"oldstring", "newstring", "oldstr", "newstr", "oldtext", "newtext", "filetext", "newsource",
		"value", "values", "data", "payload":
		return true
	}
	return strings.HasSuffix(strings.ToLower(key), "prompt")
}

// Number reads the integer that follows prefix at the start of s.
func Number(s, prefix string) (int, bool) {
	s, ok := strings.CutPrefix(s, prefix)
	if !ok {
		return 0, false
	}
	if end := strings.IndexFunc(s, func(r rune) bool { return r != '-' && (r < '0' || r > '9') }); end >= 0 {
		s = s[:end]
	}
	n, err := strconv.Atoi(s)
	return n, err == nil
}

// Between returns the text between the first open and the next shut.
func Between(s, open, shut string) string {
	_, s, _ = strings.Cut(s, open)
	s, _, _ = strings.Cut(s, shut)
	return s
}

// HasAnyPrefix reports whether s begins with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	for _, p := range prefixes {
		if strings.HasPrefix(s, p) {
			return true
		}
	}
	return false
}

// MCPName splits a tool name of the form mcp__SERVER__TOOL.
func MCPName(name string) (server string, ok bool) {
	rest, ok := strings.CutPrefix(name, "mcp__")
	server, _, _ = strings.Cut(rest, "__")
	return server, ok
}
