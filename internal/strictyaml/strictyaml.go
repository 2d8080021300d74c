// Package strictyaml reads the YAML files that people write for tracekit, and
// words the faults in them.
package strictyaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Decode reads a file of one document into value. An unknown key is a fault.
func Decode(text []byte, value any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(value); err != nil && !errors.Is(err, io.EOF) {
		return Explain(err, text)
	}
	var more yaml.Node
	if err := decoder.Decode(&more); err != nil && !errors.Is(err, io.EOF) {
		return Explain(err, text)
	} else if err == nil && more.Content[0].Tag != "!!null" {
		return fmt.Errorf("line %d: the file holds a second document", more.Line)
	}
	return nil
}

// Explain rewords an error from decoding text. Each fault gets a line that begins "line N: ".
func Explain(err error, text []byte) error {
	message := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:\n")
	for _, rewrite := range [][2]string{
		{`field (\S+) not found in type \S+`, `unknown key "$1"`},
		{"cannot unmarshal !!\\w+ (`.*` )?into \\[\\].*", "expected a list here"},
		{"cannot unmarshal !!\\w+ (`.*` )?into (map|struct|\\*?(policy|config|profile)\\.).*",
			"expected keys with values here"},
		{"cannot unmarshal !!\\w+ (`.*` )?into (float64|int)", "expected a number here, without quotes"},
		{`found character that cannot start any token`,
			"a tab, @, % or ` cannot come here; indent with spaces, and quote such a value"},
		{`(?m)^ *(line (\d+): )?`, "line $2: "},
		{`line : `, "line 1: "}, // the YAML reader leaves out the first line's number
	} {
		message = regexp.MustCompile(rewrite[0]).ReplaceAllString(message, rewrite[1])
	}
	if before, _, found := bytes.Cut(text, []byte(":\u00a0")); found {
		message += fmt.Sprintf("; the colon on line %d has a no-break space after it", bytes.Count(before, []byte("\n"))+1)
	}
	return errors.New(message)
}
