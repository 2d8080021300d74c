package prose

import (
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
)

// A token has a word only if the lexicon does, so a rule that names any other never applies.
func TestRulesNameOnlyKnownWords(t *testing.T) {
	made := []string{"faultless", "✓", "->", "-", "|", ":", ",", ";", "(", "?"}
	files, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range files {
		source, err := parser.ParseFile(gotoken.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(source) {
			for _, text := range wordsAskedFor(node) {
				if lookUp(text).text != text && !slices.Contains(made, text) {
					t.Errorf("%s names %q, which words.txt lacks", name, text)
				}
			}
		}
	}
}

func TestParaphrasesNameOnlyKnownClasses(t *testing.T) {
	for _, name := range regexp.MustCompile(`@[\w-]+`).FindAllString(paraphraseLines, -1) {
		if name != "@name" && classNames[name[1:]]|slotClasses[name[1:]] == 0 {
			t.Errorf("there is no class %s", name)
		}
	}
}

// wordsAskedFor returns the literal arguments of a call of is or contains.
func wordsAskedFor(node ast.Node) (words []string) {
	call, isCall := node.(*ast.CallExpr)
	if !isCall {
		return nil
	}
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	if !isMethod || method.Sel.Name != "is" && method.Sel.Name != "contains" {
		return nil
	}
	for _, arg := range call.Args {
		if literal, ok := arg.(*ast.BasicLit); ok {
			text, _ := strconv.Unquote(literal.Value) // the parser has checked it
			words = append(words, text)
		}
	}
	return words
}
