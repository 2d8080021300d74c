package config

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Notify says how people hear of an alarm.
type Notify struct {
	// Command gets each notice as JSON on its standard input.
	Command Command `yaml:"command,omitempty"`
	// Webhook is a URL, or a file that holds one.
	Webhook string `yaml:"webhook,omitempty"`
	// Desktop shows a shared user their own alarms. It is on unless set to false.
	Desktop *bool `yaml:"desktop,omitempty"`
}

// A Command is a program with its arguments. In the file it may also be a line for the shell.
type Command []string

// UnmarshalYAML reads either form.
func (c *Command) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*c = Command{"/bin/sh", "-c", node.Value}
		return nil
	}
	return node.Decode((*[]string)(c))
}

// OnDesktop reports whether desktop notices are on.
func (n Notify) OnDesktop() bool { return n.Desktop == nil || *n.Desktop }

// URL returns the webhook's address, if there is one. An error does not quote it, as it may be a secret.
func (n Notify) URL() (string, error) {
	address := n.Webhook
	if filepath.IsAbs(address) {
		text, err := os.ReadFile(address)
		if err != nil {
			return "", fmt.Errorf("the webhook: %w", err)
		}
		address = strings.TrimSpace(string(text))
	}
	if n.Webhook != "" && !IsWebAddress(address) {
		return "", errWebhook
	}
	return address, nil
}

var errWebhook = errors.New("webhook is an http or https URL, or the absolute path of a file that holds one")

// IsWebAddress reports whether text is an http or https URL.
func IsWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}
