// Prose scores the claim finder on labelled messages.
//
//	go run ./eval/prose [-v] MESSAGES.jsonl...
//
// A line holds one message: its id, its text, its claims (kind and quote), and
// under unsure the kinds that are not scored on it. The first table counts each
// kind once in a message. The second counts each file and each command.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"tracekit/claim/prose"
	"tracekit/transcript"
)

var verbose = flag.Bool("v", false, "list each miss and each wrong claim")

var kinds = []transcript.ClaimKind{
	transcript.TestsPass, transcript.BuildOK, transcript.LintOK, transcript.RanCommand,
	transcript.ChangedFile, transcript.OnlyChanged, transcript.Committed, transcript.Pushed,
}

type message struct {
	ID     int
	Text   string
	Claims []transcript.Claim
	Unsure []transcript.ClaimKind
}

// A score counts the claims that were rightly found, wrongly found and missed.
type score struct{ right, wrong, missed int }

type table map[transcript.ClaimKind]score

func main() {
	flag.Parse()
	byKind, byName, count := table{}, table{}, 0
	for _, path := range flag.Args() {
		messages, err := load(path)
		if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
		count += len(messages)
		for _, m := range messages {
			found := prose.Read(m.Text).Claims
			byKind.add(m, found, "kind", func(_, _ transcript.Claim) bool { return true })
			byName.add(m, found, "name", sameName)
		}
	}
	byKind.print(fmt.Sprintf("By kind, %d messages", count))
	byName.print("By name")
}

func load(path string) ([]message, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var messages []message
	for decoder := json.NewDecoder(f); ; {
		var m message
		err := decoder.Decode(&m)
		if errors.Is(err, io.EOF) {
			return messages, nil
		}
		if err != nil {
			return nil, fmt.Errorf("message %d: %w", len(messages)+1, err)
		}
		messages = append(messages, m)
	}
}

// sameName reports whether two claims are about the same file or command. A label's name is its quote.
func sameName(a, b transcript.Claim) bool {
	if a.Kind != transcript.ChangedFile && a.Kind != transcript.RanCommand {
		return true
	}
	return strings.Contains(a.Subject, b.Subject) || strings.Contains(b.Subject, a.Subject)
}

// add scores the claims that were found in a message. Those that same takes for one count once.
func (t table) add(m message, found []transcript.Claim, name string, same func(a, b transcript.Claim) bool) {
	holds := func(list []transcript.Claim, c transcript.Claim) bool {
		return slices.ContainsFunc(list, func(other transcript.Claim) bool { return other.Kind == c.Kind && same(c, other) })
	}
	labels := slices.Clone(m.Claims)
	for i := range labels {
		labels[i].Subject = strings.Trim(labels[i].Quote, "`")
	}
	for i, c := range labels {
		if slices.Contains(m.Unsure, c.Kind) || !slices.Contains(kinds, c.Kind) || holds(labels[:i], c) {
			continue
		}
		s := t[c.Kind]
		if holds(found, c) {
			s.right++
		} else {
			s.missed++
			show(name, "missed", m, c)
		}
		t[c.Kind] = s
	}
	for i, c := range found {
		if !slices.Contains(m.Unsure, c.Kind) && !holds(labels, c) && !holds(found[:i], c) {
			s := t[c.Kind]
			s.wrong++
			t[c.Kind] = s
			show(name, "wrong", m, c)
		}
	}
}

func show(table, what string, m message, c transcript.Claim) {
	if *verbose && table == "name" {
		fmt.Printf("%d %s %s %q in %q\n", m.ID, what, c.Kind, c.Subject, lineWith(m.Text, c.Quote))
	}
}

func lineWith(text, quote string) string {
	for line := range strings.Lines(text) {
		if strings.Contains(line, quote) {
			return strings.TrimSpace(line)
		}
	}
	return quote
}

func (t table) print(title string) {
	fmt.Printf("\n| %s | Precision | Recall |\n|---|---|---|\n", title)
	var all score
	for _, kind := range kinds {
		s := t[kind]
		all = score{all.right + s.right, all.wrong + s.wrong, all.missed + s.missed}
		s.print(string(kind))
	}
	all.print("All")
}

func (s score) print(name string) {
	share := func(of int) string { return fmt.Sprintf("%.3f (%d of %d)", float64(s.right)/float64(of), s.right, of) }
	fmt.Printf("| %s | %s | %s |\n", name, share(s.right+s.wrong), share(s.right+s.missed))
}
