package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
)

func newRootCommand() *cobra.Command {
	root := newBareCommand()
	addCommands(root)
	return root
}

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

// The first hour's commands run in order, and print what the page shows. In that, … stands for any text.
func TestFirstHour(t *testing.T) {
	dir := t.TempDir()
	steps := strings.Split(readDoc(t, "../../docs/first-hour.md"), "<!-- tested -->")[1:]
	if len(steps) == 0 {
		t.Fatal("the page has no tested block")
	}
	for _, step := range steps {
		var printed []byte
		for line := range strings.Lines(codeBlocks(step, "sh")[0]) {
			_, stated, _ := strings.Cut(line, "# exits ")
			want, _ := strconv.Atoi(stated[:min(1, len(stated))])
			cmd := exec.Command("sh", "-c", line)
			cmd.Dir = dir
			out, _ := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != want {
				t.Errorf("%sexit status %d, want %d:\n%s", line, cmd.ProcessState.ExitCode(), want, out)
			}
			printed = append(printed, out...)
		}
		shown := codeBlocks(step, "text")[0]
		if !regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(shown), "…", "(?s:.*)")).Match(printed) {
			t.Errorf("the page shows\n%s\nand the commands print\n%s", shown, printed)
		}
	}
}

func TestWorkflowInTheManualIsTheExample(t *testing.T) {
	if !strings.Contains(readDoc(t, "../../docs/ci.md"), readDoc(t, "../../packaging/action/example.yml")) {
		t.Error("docs/ci.md and packaging/action/example.yml differ")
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
		for _, span := range regexp.MustCompile("`((?:sudo )?tracekit [^`|]+)`").FindAllStringSubmatch(text, -1) {
			checkNames(t, page, span[1])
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

// checkNames checks a command in running text, which may leave out operands and values.
func checkNames(t *testing.T, where, text string) {
	words := strings.Fields(strings.TrimPrefix(text, "sudo "))[1:]
	cmd, _, err := newRootCommand().Find(words)
	if err != nil {
		t.Errorf("%s: %q: %v", where, text, err)
		return
	}
	for _, word := range words {
		if word == "--" || cmd.DisableFlagParsing {
			return
		}
		option, isFlag := strings.CutPrefix(word, "--")
		name, _, _ := strings.Cut(option, "=")
		if isFlag && name != "help" && cmd.Flag(name) == nil {
			t.Errorf("%s: %q has no flag --%s", where, text, name)
		}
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
