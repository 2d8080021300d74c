package monitor

import (
	"fmt"
	"slices"
	"strings"
)

// A condition holds when any of its terms does. Its grammar is
//
//	condition = term {"or" term}
//	term      = factor {"and" factor}
//	factor    = ["not"] ["once"] EVENT
//
// where "once" means at this step or an earlier one of the same trace.
type condition []term

type term struct{ now, notNow, once, notOnce Events }

// Keywords cannot name an event.
func Keywords() []string { return []string{"and", "or", "not", "once"} }

func parseCondition(text string, events []Event) (condition, error) {
	c := condition{{}}
	words := strings.Fields(text)
	take := func(word string) bool {
		found := len(words) > 0 && words[0] == word
		if found {
			words = words[1:]
		}
		return found
	}
	for {
		not, once := take("not"), take("once")
		if len(words) == 0 {
			return nil, fmt.Errorf("the condition %q ends where an event should be", text)
		}
		i := slices.IndexFunc(events, func(e Event) bool { return e.Name == words[0] })
		if i < 0 && strings.ContainsAny(words[0], "()") {
			return nil, fmt.Errorf("the condition %q has brackets; write it as terms joined by \"or\"", text)
		} else if i < 0 {
			return nil, fmt.Errorf("no event is named %q", words[0])
		}
		switch t := &c[len(c)-1]; {
		case not && once:
			t.notOnce |= 1 << i
		case once:
			t.once |= 1 << i
		case not:
			t.notNow |= 1 << i
		default:
			t.now |= 1 << i
		}
		words = words[1:]
		switch {
		case len(words) == 0:
			return c, nil
		case take("or"):
			c = append(c, term{})
		case !take("and"):
			return nil, fmt.Errorf(`the condition %q needs "and" or "or" before %q`, text, words[0])
		}
	}
}

func (c condition) holds(now, seen Events) bool {
	for _, t := range c {
		if t.now&^now|t.notNow&now|t.once&^seen|t.notOnce&seen == 0 {
			return true
		}
	}
	return false
}

// events returns those that the condition tests at a step, and those it remembers.
func (c condition) events() (tested, remembered Events) {
	for _, t := range c {
		tested, remembered = tested|t.now|t.notNow, remembered|t.once|t.notOnce
	}
	return tested, remembered
}
