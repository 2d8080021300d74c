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
# Other keys: notify (command, webhook, desktop), retention (age, size), profiles,
# policy, no_claims, hooks and metrics.
version: 1
users: []
`

// SetUser adds a user to the configuration file, or replaces the one of that name.
func SetUser(path string, user User) error {
	return edit(path, func(old *System, top *yaml.Node) error {
		var entry yaml.Node
		if err := entry.Encode(user); err != nil {
			return err
		}
		users := child(top, "users", yaml.SequenceNode)
		if i := old.userNamed(user.Name); i < 0 {
			users.Content = append(users.Content, &entry)
		} else if old.Users[i] != user {
			users.Content[i].Content = entry.Content
		}
		return nil
	})
}

// RemoveUser takes the user of that name out of the configuration file.
func RemoveUser(path, name string) error {
	return edit(path, func(old *System, top *yaml.Node) error {
		i := old.userNamed(name)
		if i < 0 {
			return fmt.Errorf("%s is not watched", name)
		}
		users := child(top, "users", yaml.SequenceNode)
		users.Content = slices.Delete(users.Content, i, i+1)
		return nil
	})
}

// SetNotify sends notices to a URL, or else to a line for the shell. A URL is often
// a secret, and anyone can read the configuration, so it goes in a file beside that.
func SetNotify(path, target string) error {
	key := "command"
	if IsWebAddress(target) {
		file := filepath.Join(filepath.Dir(path), "webhook")
		if err := atomicfile.Write(file, []byte(target+"\n"), 0o600); err != nil {
			return err
		}
		key, target = "webhook", file
	}
	return edit(path, func(_ *System, top *yaml.Node) error {
		return child(child(top, "notify", yaml.MappingNode), key, yaml.ScalarNode).Encode(target)
	})
}

func (s *System) userNamed(name string) int {
	return slices.IndexFunc(s.Users, func(u User) bool { return u.Name == name })
}

// edit changes the configuration file, and keeps its comments. It makes the file if
// need be, and leaves it as it is if nothing changes.
func edit(path string, change func(old *System, top *yaml.Node) error) error {
	text, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte(template), os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err != nil {
		return err
	}
	old, err := parse(text)
	var document yaml.Node
	if err := cmp.Or(err, yaml.Unmarshal(text, &document)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	before, err := encode(&document)
	if err := cmp.Or(err, change(old, document.Content[0])); err != nil {
		return err
	}
	after, err := encode(&document)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return atomicfile.Write(path, after, 0o644)
}

func encode(document *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(document), encoder.Close())
	return out.Bytes(), err
}

// child returns the value of a key, which it adds if need be. An empty one becomes a block of that kind.
func child(mapping *yaml.Node, key string, kind yaml.Kind) *yaml.Node {
	i := 0
	for i < len(mapping.Content) && mapping.Content[i].Value != key {
		i += 2
	}
	if i == len(mapping.Content) {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, new(yaml.Node))
	}
	value := mapping.Content[i+1]
	if len(value.Content) == 0 {
		value.Kind, value.Tag, value.Value, value.Style = kind, "", "", 0
	}
	return value
}
