package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"tracekit/internal/atomicfile"
)

const template = `# After a change: systemctl reload tracekit
#
# Other keys: profiles (a list of files), policy (a file),
# hooks (auto, fentry or tracepoint) and metrics (such as 127.0.0.1:9464).
version: 1
users: []
`

// SetUser adds a user to the configuration file, or replaces the one of that
// name. It makes the file if need be, and keeps its comments.
func SetUser(path string, user User) error {
	text, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte(template), os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err != nil {
		return err
	}
	old, err := parse(text)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	i := slices.IndexFunc(old.Users, func(u User) bool { return u.Name == user.Name })
	if i >= 0 && old.Users[i] == user {
		return nil
	}
	var document, entry yaml.Node
	if err := cmp.Or(yaml.Unmarshal(text, &document), entry.Encode(user)); err != nil {
		return err
	}
	users := usersNode(&document)
	if len(users.Content) == 0 {
		users.Kind, users.Tag, users.Value, users.Style = yaml.SequenceNode, "", "", 0
	}
	if i >= 0 {
		users.Content[i].Content = entry.Content
	} else {
		users.Content = append(users.Content, &entry)
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(&document), encoder.Close()); err != nil {
		return err
	}
	return atomicfile.Write(path, out.Bytes(), 0o644)
}

func usersNode(document *yaml.Node) *yaml.Node {
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		*document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	top := document.Content[0]
	for i := 0; i < len(top.Content); i += 2 {
		if top.Content[i].Value == "users" {
			return top.Content[i+1]
		}
	}
	top.Content = append(top.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: "users"}, new(yaml.Node))
	return top.Content[len(top.Content)-1]
}
