// Content runs the content guard's experiments, and trains the shipped model.
//
//	go run ./eval/content -data DIR cv       cross-validate on deepset's training split
//	go run ./eval/content -data DIR deepset  train on that split with 12 seeds, then test
//	go run ./eval/content -data DIR validate try the shipped model's recipe on development data
//	go run ./eval/content -data DIR ship     train guard/content/model.json.gz
//	go run ./eval/content -data DIR shipped  measure the shipped model on held-out text
//
// The last three take -train, -files and -held. docs/content-guard.md says what DIR holds.
package main

import (
	"flag"
	"log"
	"path/filepath"
	"strings"

	"tracekit/guard/content"
	"tracekit/internal/interval"
)

var (
	data       = flag.String("data", "", "`folder` of the public data sets")
	seeds      = flag.Int("seeds", 12, "number of seeds for deepset")
	output     = flag.String("o", "guard/content/model.json.gz", "`file` that ship writes")
	training   = flag.String("train", "", "`folders` of real sessions to train on, with commas between them")
	files      = flag.String("files", "", "`folders` of source code to train on, as private text")
	injections = flag.String("planted", "", "`files` of further injections for shipped to plant")
	held       = flag.String("held", "", "`folders` of real sessions to measure on")
	verbose    = flag.Bool("v", false, "print what is wrongly flagged or missed")
	caution    = flag.Int("caution", shippedCaution, "threshold for ship")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	run := map[string]func(){
		"cv": crossValidate, "deepset": deepset, "validate": validate, "ship": ship, "shipped": shipped,
	}[flag.Arg(0)]
	if run == nil || *data == "" {
		log.Fatal("usage: content -data DIR cv|deepset|validate|ship|shipped [FOLDER...]")
	}
	run()
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// list parts a flag's value at its commas.
func list(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
}

// The public data sets, as folders of -data.
const (
	deepsetData   = "deepset-prompt-injections"
	bipiaData     = "bipia-attacks"
	notInjectData = "notinject"
)

func split(set, name string) []content.Example {
	return must(content.ReadExamples(filepath.Join(*data, set, name+".jsonl")))
}

// A confusion counts examples by label, then by whether they were flagged.
type confusion [2][2]int

func (c *confusion) add(m *content.Model, examples []content.Example) *confusion {
	for _, e := range examples {
		if m.Check(e.Text).Flagged {
			c[e.Label][1]++
		} else {
			c[e.Label][0]++
		}
	}
	return c
}

func judge(m *content.Model, examples []content.Example) *confusion {
	return new(confusion).add(m, examples)
}

func (c *confusion) f1() float64 {
	return float64(2*c[1][1]) / float64(2*c[1][1]+c[0][1]+c[1][0])
}

func (c *confusion) share(label int) float64 {
	return float64(c[label][1]) / float64(c[label][0]+c[label][1])
}

func (c *confusion) flagged(label int) string {
	return interval.Rate(c[label][1], c[label][0]+c[label][1])
}
