package gate

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"tracekit/reconcile/shell"
)

// HeadlessGemini reports whether the process pid, or the first above it that is
// no shell, is Gemini CLI with no person to ask. Told to ask, it waits for ever.
func HeadlessGemini(pid int) bool {
	for range 4 {
		proc := fmt.Sprint("/proc/", pid)
		cmdline, _ := os.ReadFile(proc + "/cmdline")
		argv := strings.Split(string(cmdline), "\x00")
		if !shell.IsShell(argv) {
			return isGemini(argv) && (hasPrompt(argv) || !isTerminal(proc+"/fd/0") || !isTerminal(proc+"/fd/1"))
		}
		status, _ := os.ReadFile(proc + "/status")
		_, parent, _ := strings.Cut(string(status), "\nPPid:\t")
		parent, _, _ = strings.Cut(parent, "\n")
		pid, _ = strconv.Atoi(parent)
	}
	return false
}

func isGemini(argv []string) bool {
	return slices.ContainsFunc(argv, func(arg string) bool {
		return oneOf(path.Base(arg), "gemini gemini.js") || strings.Contains(arg, "/gemini-cli/")
	})
}

func hasPrompt(argv []string) bool {
	return slices.ContainsFunc(argv, func(arg string) bool { return arg == "-p" || arg == "--prompt" || strings.HasPrefix(arg, "--prompt=") })
}

func isTerminal(link string) bool {
	target, _ := os.Readlink(link)
	return strings.HasPrefix(target, "/dev/pts/") || strings.HasPrefix(target, "/dev/tty")
}
