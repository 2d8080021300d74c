package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"tracekit/reconcile"
	"tracekit/sensor"
)

// An Explanation is one action's verdict with every effect behind it.
type Explanation struct {
	reconcile.Verdict
	// All holds the first MaxExplained of its effects, in order.
	All  []sensor.Effect `json:"all_effects"`
	Seen *Seen           `json:"acknowledged,omitempty"`
}

// MaxExplained is the number of effects that an explanation holds.
const MaxExplained = 100_000

// Seen says who acknowledged an action.
type Seen struct {
	By   string    `json:"by"`
	Time time.Time `json:"time"`
	Why  string    `json:"why,omitempty"`
}

const (
	// maxListed is the number of effects, and of children, shown for one process.
	maxListed = 25
	// maxScript is the length of a shell's script that is still shown. An agent's wrapper is longer.
	maxScript = 80
)

// Print writes what decided, the verdict, the process tree, and what an
// administrator can do about it.
func (x *Explanation) Print(w io.Writer, style Style) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, style.heading(&x.Verdict), style.field("why", x.Rule), style.account(&x.Verdict))
	fmt.Fprint(out, style.field("shown", x.evidence()), style.findings(&x.Verdict))
	for _, note := range x.notes() {
		fmt.Fprint(out, style.field("note", note))
	}
	effects := x.All
	if len(effects) == 0 {
		effects = x.Effects
	}
	if len(effects) > 0 {
		fmt.Fprintln(out, "\nProcesses")
		for _, p := range processTree(effects) {
			p.print(out, style, "  ")
		}
	}
	if x.Tainted != "" {
		fmt.Fprintf(out, "\nIf you have read %s and trust it:\n", Text(x.Tainted))
		fmt.Fprintf(out, "  sudo tracekit accept %s\n", Text(quote(x.Tainted)))
	}
	if x.Suggest != "" {
		fmt.Fprintln(out, "\nIf this is the agent's own housekeeping, add this to a file for --profile:")
		for line := range strings.Lines(x.Suggest) {
			fmt.Fprintf(out, "  %s\n", Text(strings.TrimSuffix(line, "\n")))
		}
	}
	return out.Flush()
}

// evidence returns the effect that decided, unless "did" has said it or it only starts a shell.
func (x *Explanation) evidence() string {
	if len(x.Effects) == 0 || x.Label == reconcile.None || script(&x.Effects[0]) != "" {
		return ""
	}
	fx := &x.Effects[0]
	if text := reconcile.Describe(fx); !strings.Contains(x.Did, text) {
		return fmt.Sprintf("process %d %s", fx.Process.PID, text)
	}
	return ""
}

func (x *Explanation) notes() []string {
	notes := slices.Clone(x.Notes)
	if x.Cause != "" && x.Cause != x.ID {
		notes = append(notes, "all with this cause: tracekit report --cause "+x.Cause)
	}
	if x.Within != "" {
		notes = append(notes, "its agent was started by action "+x.Within)
	}
	if x.Seen != nil {
		seen := fmt.Sprintf("acknowledged by %s at %s: %s", x.Seen.By, localTime(x.Seen.Time), x.Seen.Why)
		notes = append(notes, strings.TrimSuffix(seen, ": "))
	}
	return notes
}

// script returns the text that an exec gives to a shell with -c, if it does.
func script(fx *sensor.Effect) string {
	isOption := func(word string) bool { return word == "-c" || word == "-lc" }
	if fx.Kind != sensor.Exec || !slices.ContainsFunc(fx.Argv, isOption) || !strings.HasSuffix(fx.Path, "sh") {
		return ""
	}
	return fx.Argv[len(fx.Argv)-1]
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

type processNode struct {
	pid      uint32
	effects  []*sensor.Effect
	children []*processNode
	// top is set if its parent is not among the effects.
	top bool
}

// processTree returns the processes whose parents are not among the effects.
func processTree(effects []sensor.Effect) []*processNode {
	var top []*processNode
	nodes := map[sensor.ProcessID]*processNode{}
	for i := range effects {
		fx := &effects[i]
		node := nodes[fx.Process]
		if node == nil {
			node = &processNode{pid: fx.Process.PID}
			if parent := nodes[fx.Parent]; parent != nil {
				parent.children = append(parent.children, node)
			} else {
				node.top = true
				top = append(top, node)
			}
			nodes[fx.Process] = node
		}
		if fx.Kind != sensor.Fork && !sensor.IsNameService(fx.Addr) {
			node.effects = append(node.effects, fx)
		}
	}
	return top
}

func (n *processNode) print(w io.Writer, style Style, indent string) {
	label := fmt.Sprintf("%s%d ", indent, n.pid)
	if len(n.effects) == 0 {
		fmt.Fprintln(w, label+"was forked")
	}
	for i, fx := range n.effects {
		if i == maxListed && len(n.effects) > maxListed+2 {
			fmt.Fprintf(w, "%s… and %d more\n", label, len(n.effects)-maxListed-1)
		}
		shown := *fx
		if text := script(fx); len(text) > maxScript && n.top {
			shown.Argv = []string{fx.Argv[0], "-c", "…"}
		}
		if i < maxListed || i == len(n.effects)-1 || len(n.effects) <= maxListed+2 {
			fmt.Fprintln(w, label+style.Effect(&shown, len(label)))
		}
		label = strings.Repeat(" ", len(label))
	}
	if len(indent) < 2*maxListed {
		indent += "  "
	}
	for _, child := range n.children[:min(len(n.children), maxListed)] {
		child.print(w, style, indent)
	}
	if more := len(n.children) - maxListed; more > 0 {
		fmt.Fprintf(w, "%s… and %d more processes, which --json lists\n", indent, more)
	}
}
