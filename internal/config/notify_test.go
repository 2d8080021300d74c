package config

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestNotifyAndRetention(t *testing.T) {
	s, err := Load(write(t, "notify: {command: 'cat >> log', desktop: false}\nretention: {age: 90d, size: 5 GiB}\n"))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(s.Notify.Command, Command{"/bin/sh", "-c", "cat >> log"}) || s.Notify.OnDesktop() {
		t.Errorf("got %+v", s.Notify)
	}
	if want := (Retention{Age(90 * 24 * time.Hour), 5 << 30}); s.Retention != want {
		t.Errorf("got %v", s.Retention)
	}
	for text, want := range map[string]string{
		"\nretention: {age: 90}":        "line 2: age is a time",
		"\nretention: {size: 500}":      "line 2: size is an amount",
		"\nretention: {days: 5}":        `line 2: unknown key "days"`,
		"\nnotify: {webhook: chat.com}": "line 2: webhook is an http or https URL",
	} {
		if _, err := Load(write(t, text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestAWebhookStaysOutOfTheFileThatAnyoneReads(t *testing.T) {
	const address = "https://chat.example.com/hooks/secret"
	path := write(t, "# ours\nusers: [{name: a}, {name: b}]\n")
	if err := errors.Join(SetNotify(path, address), SetNotify(path, "true"), RemoveUser(path, "a")); err != nil {
		t.Fatal(err)
	}
	s, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	url, _ := s.Notify.URL()
	if url != address || strings.Contains(string(text), "secret") || !strings.HasPrefix(string(text), "# ours") {
		t.Errorf("the webhook is %q, by:\n%s", url, text)
	}
	if len(s.Users) != 1 || s.Users[0].Name != "b" || len(s.Notify.Command) != 3 {
		t.Errorf("got %+v", s)
	}
}
