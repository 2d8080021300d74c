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
	spell := strings.NewReplacer("_", " ", ";", ",", "^", string(markStart)+" ", "* ", "")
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
