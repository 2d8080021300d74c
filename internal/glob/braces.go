package glob

import "fmt"

// MaxChoices is the most patterns that the braces of one may stand for.
const MaxChoices = 1024

// Expand spells out each {a,b} from left to right, as a shell does. Braces may
// nest. Those with no comma of their own, with no partner or after a backslash
// stay as they are.
func Expand(pattern string) ([]string, error) {
	var done []string
	pending := []string{pattern}
	for len(pending) > 0 {
		text := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		marks := firstGroup(text)
		if marks == nil {
			done = append(done, text)
			continue
		}
		if len(done)+len(pending)+len(marks)-1 > MaxChoices {
			return nil, fmt.Errorf("pattern %q has more than %d choices", pattern, MaxChoices)
		}
		before, after := text[:marks[0]], text[marks[len(marks)-1]+1:]
		for i := len(marks) - 1; i > 0; i-- {
			pending = append(pending, before+text[marks[i-1]+1:marks[i]]+after)
		}
	}
	return done, nil
}

// firstGroup returns the positions of the opening brace, the commas and the
// closing brace of the leftmost list of alternatives, or nil.
func firstGroup(text string) []int {
	var first []int
	var open [][]int
	for i := 0; i < len(text); i++ {
		top := len(open) - 1
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '{':
			open = append(open, []int{i})
		case c == ',' && top >= 0:
			open[top] = append(open[top], i)
		case c == '}' && top >= 0:
			group := open[top]
			open = open[:top]
			if len(group) > 1 && (first == nil || group[0] < first[0]) {
				first = append(group, i)
			}
		}
	}
	return first
}
