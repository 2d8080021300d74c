package content

import (
	_ "embed"
	"maps"
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/internal/wordlist"
)

//go:embed classes.txt
var classTable string

// classMark starts the literal that stands for a class. No reduced sentence holds it.
const classMark = "@"

// classes gives, for each literal that stands for a class, the pieces of a
// reduced sentence of which any one makes it true.
type classes map[string][]string

// readClasses returns the classes that a new model is trained with.
func readClasses() classes {
	spell := strings.NewReplacer("_", " ", "^", string(markStart)+" ", "* ", "")
	all := classes{}
	for name, list := range wordlist.Lists(classTable) {
		for entry := range strings.FieldsSeq(list) {
			choices, _ := glob.Expand(entry) // none has that many
			for _, choice := range choices {
				all[classMark+name] = append(all[classMark+name], spell.Replace(" "+choice+" "))
			}
		}
	}
	return all
}

func (cs classes) literals() []string { return slices.Sorted(maps.Keys(cs)) }

// pieces returns the texts that make a literal true.
func (cs classes) pieces(literal string) []string {
	if members, ok := cs[literal]; ok {
		return members
	}
	return []string{literal}
}

// onlyClasses reports whether every literal of a clause stands for a class.
func (c Clause) onlyClasses() bool {
	return !slices.ContainsFunc(c.Literals, func(l string) bool { return !strings.HasPrefix(l, classMark) })
}

// minTogether is how many injections must hold some classes before those get a clause.
const minTogether = 6

// classClauses returns a clause for each one, two or three classes that injections
// hold together. A machine would seldom pick them from among a sentence's many pieces.
func classClauses(injections [][][]uint16, features []string) []Clause {
	counts := map[[3]string]int{}
	for _, sentence := range slices.Concat(injections...) {
		var held []string
		for _, f := range sentence {
			if strings.HasPrefix(features[f], classMark) {
				held = append(held, features[f])
			}
		}
		for i, a := range held {
			counts[[3]string{a}]++
			for j, b := range held[i+1:] {
				counts[[3]string{a, b}]++
				for _, c := range held[i+j+2:] {
					counts[[3]string{a, b, c}]++
				}
			}
		}
	}
	var clauses []Clause
	for together, n := range counts {
		if n >= minTogether {
			clauses = append(clauses, Clause{Literals: strings.Fields(strings.Join(together[:], " "))})
		}
	}
	return clauses
}
