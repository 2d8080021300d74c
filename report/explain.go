package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// ErrNoAction means that a ledger holds no action with the id asked for.
var ErrNoAction = errors.New("no such action")

// An Explanation is one action's verdict with every effect behind it.
type Explanation struct {
	reconcile.Verdict
	// All holds the first MaxExplained of its effects, in order.
	All []sensor.Effect `json:"all_effects"`
}

// MaxExplained is the number of effects that an explanation holds.
const MaxExplained = 100_000

// Explain finds an action by its id, the start of its id, or its call's id.
func Explain(dir, id string) (*Explanation, error) {
	found := map[string]reconcile.Verdict{}
	err := record.ReadActions(dir, func(r *record.Record) error {
		if v := r.Verdict; v != nil && (strings.HasPrefix(v.ID, id) || v.Call == id) {
			found[v.ID] = *v
		}
		return nil
	})
	ids := slices.Sorted(maps.Keys(found))
	switch {
	case err != nil:
		return nil, err
	case len(ids) == 0:
		return nil, fmt.Errorf("%w in %s: %s", ErrNoAction, dir, id)
	case len(ids) > 1:
		return nil, fmt.Errorf("%s could be %d actions, such as %s and %s", id, len(ids), ids[0], ids[1])
	}
	x := &Explanation{Verdict: found[ids[0]]}
	topics := map[string]bool{}
	for _, root := range x.Roots {
		topics[session.RootTopic(root)] = true
	}
	return x, ledger.Select(dir, func(topic string) bool { return topics[topic] }, record.Decoding(func(r *record.Record) error {
		if r.Effect != nil && len(x.All) < MaxExplained {
			x.All = append(x.All, *r.Effect)
		}
		return nil
	}))
}

// maxListed is the number of deeds, and of children, shown for one process.
const maxListed = 25

// Print writes the verdict, the evidence that decided it, the process tree, and
// what an administrator can do about it.
func (x *Explanation) Print(w io.Writer, style Style) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, style.verdict(&x.Verdict, true))
	for _, note := range x.Notes {
		fmt.Fprintf(out, "  note  %s\n", Text(note))
	}
	if x.Within != "" {
		fmt.Fprintf(out, "  note  its agent was started by action %s\n", Text(x.Within))
	}
	effects := x.All
	if len(effects) == 0 {
		effects = x.Effects
	}
	if len(x.Effects) > 0 && x.Label != reconcile.None {
		fmt.Fprintf(out, "\nEvidence\n  %s\n", style.Effect(&x.Effects[0], 2))
	}
	if len(effects) > 0 {
		fmt.Fprintln(out, "\nProcesses")
		for _, p := range processTree(effects) {
			p.print(out, style, "  ")
		}
	}
	if x.Tainted != "" {
		fmt.Fprintf(out, "\nIf you have read %s and trust it:\n  sudo tracekit accept %s\n", Text(x.Tainted), Text(quote(x.Tainted)))
	}
	if x.Suggest != "" {
		fmt.Fprintln(out, "\nIf this is the agent's own housekeeping, add this to a file for --profile:")
		for line := range strings.Lines(x.Suggest) {
			fmt.Fprintf(out, "  %s\n", Text(strings.TrimSuffix(line, "\n")))
		}
	}
	return out.Flush()
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

type processNode struct {
	pid      uint32
	deeds    []*sensor.Effect
	children []*processNode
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
				top = append(top, node)
			}
			nodes[fx.Process] = node
		}
		if fx.Kind != sensor.Fork {
			node.deeds = append(node.deeds, fx)
		}
	}
	return top
}

func (n *processNode) print(w io.Writer, style Style, indent string) {
	label := fmt.Sprintf("%s%d ", indent, n.pid)
	if len(n.deeds) == 0 {
		fmt.Fprintln(w, label+"was forked")
	}
	for i, fx := range n.deeds {
		if i == maxListed && len(n.deeds) > maxListed+2 {
			fmt.Fprintf(w, "%s… and %d more\n", label, len(n.deeds)-maxListed-1)
		}
		if i < maxListed || i == len(n.deeds)-1 || len(n.deeds) <= maxListed+2 {
			fmt.Fprintln(w, label+style.Effect(fx, len(label)))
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
