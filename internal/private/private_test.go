package private

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"tracekit/internal/kerneltest"
)

func TestAnOldFileBecomesPrivateAndEmpty(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report")
	if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	file, err := Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if info, _ := os.Stat(path); info.Mode() != 0o600 || info.Size() != 0 {
		t.Errorf("mode %v, %d bytes", info.Mode(), info.Size())
	}
}

func TestUnderSudo(t *testing.T) {
	kerneltest.Require(t)
	const person = 3999999
	t.Setenv("SUDO_UID", "3999999")
	t.Chdir(t.TempDir())
	err := errors.Join(os.WriteFile("roots", []byte("kept"), 0o644), os.Link("roots", "second"),
		os.Symlink("roots", "planted"), os.Lchown("planted", person, person),
		os.Symlink("absent", "dangling"), os.Lchown("dangling", person, person))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"planted", "second", "dangling"} {
		if _, err := Create(name); err == nil {
			t.Errorf("%s was opened", name)
		}
	}
	if info, _ := os.Stat("roots"); info.Size() != 4 || owner(info) != 0 {
		t.Errorf("root's file has %d bytes and the owner %d", info.Size(), owner(info))
	}
	for name, want := range map[string]int{"new": person, os.DevNull: 0} {
		file, err := Create(name)
		if err != nil {
			t.Fatal(err)
		}
		file.Close()
		if info, _ := os.Stat(name); owner(info) != want {
			t.Errorf("%s belongs to %d, want %d", name, owner(info), want)
		}
	}
}
