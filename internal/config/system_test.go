package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.Chmod(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSavedAnyWay(t *testing.T) {
	const text = "version: 1\nusers:\n  - name: dev\n    shared: true\n" +
		"  - {name: 2001, home: /srv/agent}\nmetrics: '[::1]:9464'\n"
	want := []User{{Name: "dev", Shared: true}, {Name: "2001", Home: "/srv/agent"}}
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	for _, text := range []string{text, crlf, "\ufeff" + text, "---\n\n" + text + "\n---\n"} {
		s, err := Load(write(t, text))
		if err != nil || !reflect.DeepEqual(s.Users, want) || s.Paths.Ledger() != SystemLedger {
			t.Errorf("%q gives %+v, %v", text, s, err)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"version: 1\nuser: []\n":                        `line 2: unknown key "user"`,
		"users:\n  - name: a\n    share: true\n":        `line 3: unknown key "share"`,
		"users:\n  - name: a\n  - name: a\n":            "line 3: user a is listed twice",
		"users:\n  - name: a\n    home: here\n":         "line 3: here is not an absolute path",
		"users:\n  - home: /h\n":                        "line 1: each user needs a name",
		"\nversion: 2\n":                                "line 2: this tracekit reads version 1, not 2",
		"hooks: kprobe\n":                               "line 1: hooks is auto, fentry or tracepoint",
		"\n\nmetrics: 0.0.0.0:9464\n":                   "line 3: metrics is a loopback address",
		"users: []\n---\nusers: [{name: overlooked}]\n": "line 2: the file holds a second document",
		"users:\n\t- name: a\n":                         "line 2: a tab",
		"```yaml\nusers: []\n```\n":                     "line 1: a tab, @, % or `",
		"users: a\n":                                    "line 1: expected a list",
		"users: []\n---\nusers: [\n":                    "line 3: ",

		"users:\n  - name:\u00a0a\n": "line 2: expected keys with values here; the colon on line 2 has a no-break space",
	} {
		path := write(t, text)
		if _, err := Load(path); err == nil || !strings.HasPrefix(err.Error(), path+": "+want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestFilesThatOthersCanChangeAreRefused(t *testing.T) {
	refused := func(path string) {
		t.Helper()
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "cannot be trusted") {
			t.Errorf("got %v", err)
		}
	}
	open, inOpenFolder := write(t, ""), write(t, "")
	link := filepath.Join(filepath.Dir(open), "link.yaml")
	for _, err := range []error{
		os.Chmod(open, 0o664), os.Chmod(filepath.Dir(inOpenFolder), 0o777), os.Symlink(inOpenFolder, link),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	refused(open)
	refused(inOpenFolder)
	refused(link)
	refused(write(t, "profiles: ["+open+"]"))
	if theirs := write(t, ""); os.Chown(theirs, os.Geteuid()+1, -1) == nil {
		refused(theirs)
	}
}

func TestSetUser(t *testing.T) {
	for _, start := range []string{"absent", "", "# mine\nhooks: fentry\n", "users:\n", "users: [{name: '7'}] # mine\n"} {
		path := write(t, start)
		if start == "absent" {
			os.Remove(path)
		}
		for _, user := range []User{{Name: "7"}, {Name: "dev"}, {Name: "7", Home: "/h", Shared: true}, {Name: "dev"}} {
			if err := SetUser(path, user); err != nil {
				t.Fatal(err)
			}
		}
		text, _ := os.ReadFile(path)
		s, err := Load(path)
		want := []User{{Name: "7", Home: "/h", Shared: true}, {Name: "dev"}}
		if err != nil || !reflect.DeepEqual(s.Users, want) {
			t.Errorf("%q became\n%s\n%v", start, text, err)
		}
		if strings.Contains(start, "# mine") != strings.Contains(string(text), "# mine") {
			t.Errorf("%q lost its comment:\n%s", start, text)
		}
	}
}
