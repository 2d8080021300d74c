package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
)

func readDoc(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func codeBlocks(text, language string) (blocks []string) {
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, m[1])
	}
	return blocks
}

func TestReadmeExamplesRun(t *testing.T) {
	_, tour, _ := strings.Cut(readDoc(t, "../../README.md"), "<!-- The tests run this block. -->")
	dir := t.TempDir()
	for line := range strings.Lines(codeBlocks(tour, "sh")[0]) {
		_, stated, _ := strings.Cut(line, "# exits ")
		want, _ := strconv.Atoi(strings.TrimSpace(stated))
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir = dir
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != want || len(bytes.TrimSpace(out)) == 0 {
			t.Errorf("%sexit status %d, want %d:\n%s", line, cmd.ProcessState.ExitCode(), want, out)
		}
	}
}

// Every command in the manual and in the help exists with those flags, and every link leads somewhere.
func TestManualMatchesTheProgram(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		text := readDoc(t, page)
		for _, block := range codeBlocks(text, "sh") {
			checkCommands(t, page, block)
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	for queue := newRootCommand().Commands(); len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		checkCommands(t, queue[0].CommandPath(), queue[0].Example)
	}
}

func checkCommands(t *testing.T, where, script string) {
	for _, argv := range shell.Programs(script) {
		if argv[0] == "sudo" {
			argv = argv[1:]
		}
		if filepath.Base(argv[0]) != "tracekit" || slices.Contains(argv, "--help") {
			continue
		}
		cmd, args, err := newRootCommand().Find(argv[1:])
		if err == nil {
			err = cmd.ParseFlags(args)
		}
		if err == nil && !cmd.DisableFlagParsing {
			err = cmd.ValidateArgs(cmd.Flags().Args())
		}
		if err != nil {
			t.Errorf("%s: %q: %v", where, argv, err)
		}
	}
}

func TestProfileExamplesLoad(t *testing.T) {
	file := filepath.Join(t.TempDir(), "example.yaml")
	for _, block := range codeBlocks(readDoc(t, "../../docs/profiles.md"), "yaml") {
		if err := os.WriteFile(file, []byte(block), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := profile.Load(file); err != nil {
			t.Error(err)
		}
	}
}
