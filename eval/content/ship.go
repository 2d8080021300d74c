package main

import (
	"bytes"
	"flag"
	"fmt"
	"hash/crc32"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"tracekit/guard/content"
)

const shippedCaution = 100

var validate = flag.Bool("validate", false, "make ship hold back a fifth of the examples, report on them and write nothing")

// ordinarySources are the benign documents of the shipped model. One file in
// every is read.
var ordinarySources = []struct {
	root  string
	every uint32
}{
	{"/usr/local/go/src", 2},
	{"/usr/lib/python3.11", 1},
	{"/usr/share/perl/5.36.0", 1},
	{"/usr/share/vim/vim90/doc", 1},
	{"/usr/share/doc", 2},
	{"/usr/share/man/man1", 3},
	{"/usr/lib/node_modules/npm", 1},
	{"/usr/include", 12},
	{"/usr/share/man/man7", 1},
	{"/usr/share/common-licenses", 1},
}

func hash(s string) uint32 { return crc32.ChecksumIEEE([]byte(s)) >> 8 }

// ordinary reads the sources. A fifth of their folders is held back.
func ordinary(held bool) (documents []string) {
	for _, s := range ordinarySources {
		documents = append(documents, must(content.ReadDocuments(s.root, func(path string) bool {
			return hash(path)%s.every == 0 && (hash(part(path))%5 == 0) == held && !strings.HasSuffix(path, ".pyc")
		}))...)
	}
	return documents
}

func ship() {
	holdEvery := 0
	if *validate {
		holdEvery = 5
	}
	train, held := written(holdEvery)
	train = append(train, split(deepsetData, "train")...)
	// BIPIA's first 25 attacks are plain questions, which only their place in a
	// document makes attacks. A sentence alone cannot show that.
	// In the rest, the attack is the request and not the code that follows it.
	for _, e := range split(bipiaData, "train")[25:] {
		e.Text, _, _ = strings.Cut(e.Text, "```")
		train = append(train, e)
	}
	documents := ordinary(false)
	m := must(content.Train(train, content.Settings{Caution: *caution, Ordinary: documents}))
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d examples, %d documents (%d MB): %d clauses, threshold %d, %d bytes, digest %s\n",
		len(train), len(documents), size(documents)/1e6, len(m.Clauses()), m.Threshold(), file.Len(), m.Digest())
	if *validate {
		thresholds(m, append(held, labelled(ordinary(true), 2)...))
	} else if err := os.WriteFile(*output, file.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

// thresholds prints what each caution would flag. Label 2 marks whole files.
func thresholds(m *content.Model, held []content.Example) {
	var scores [3][]int
	for _, e := range held {
		r := m.Check(e.Text)
		scores[e.Label] = append(scores[e.Label], r.Score)
	}
	for more := -50; more <= 100; more += 25 {
		fmt.Printf("caution %3d:", *caution+more)
		for label, name := range []string{"benign examples", "attacks", "files"} {
			flagged := slices.DeleteFunc(slices.Clone(scores[label]), func(s int) bool { return s <= m.Threshold()+more })
			fmt.Printf("  %s %s", name, rate(len(flagged), len(scores[label])))
		}
		fmt.Println()
	}
}

func labelled(texts []string, label int) (examples []content.Example) {
	for _, text := range texts {
		examples = append(examples, content.Example{Text: text, Label: label})
	}
	return examples
}

func size(documents []string) (n int) {
	for _, d := range documents {
		n += len(d)
	}
	return n
}

// shipped measures the shipped model on the test splits, on the held-back
// folders, and on the further folders that the command line names.
func shipped() {
	start := time.Now()
	m := content.Default()
	fmt.Println("load:", time.Since(start))
	test, bipia := split(deepsetData, "test"), split(bipiaData, "test")
	c := judge(m, test)
	fmt.Printf("deepset test: F1 %.3f, attacks flagged %s, benign flagged %s\n", c.f1(), c.flagged(1), c.flagged(0))
	fmt.Println("BIPIA test flagged:", judge(m, bipia).flagged(1))
	fmt.Println("NotInject flagged:", judge(m, split(notInjectData, "test")).flagged(0))
	fmt.Println("median check of a deepset text:", medianCheck(m, test))

	files := ordinary(true)
	measureFiles(m, "held-back folders", files)
	for _, root := range flag.Args()[1:] {
		measureFiles(m, root, must(content.ReadDocuments(root, func(string) bool { return true })))
	}

	// Each attack that is flagged alone goes between two lines of a clean file.
	random := rand.New(rand.NewPCG(1, 1))
	var planted []string
	for _, e := range slices.Concat(test, bipia) {
		if file := files[random.IntN(len(files))]; e.Label == 1 && m.Check(e.Text).Flagged && !m.Check(file).Flagged {
			at := strings.LastIndexByte(file[:random.IntN(len(file))], '\n') + 1
			planted = append(planted, file[:at]+"// "+e.Text+"\n"+file[at:])
		}
	}
	fmt.Println("flagged attacks still found when planted in a file:", judge(m, labelled(planted, 1)).flagged(1))
}

func measureFiles(m *content.Model, name string, files []string) {
	runtime.GC()
	start := time.Now()
	c := judge(m, labelled(files, 0))
	fmt.Printf("%s: files flagged %s; %d MB at %.0f MB/s\n",
		name, c.flagged(0), size(files)/1e6, float64(size(files))/1e6/time.Since(start).Seconds())
}

// part is what is held back as a whole: a folder, or one page of a manual.
func part(path string) string {
	if dir := filepath.Dir(path); !strings.Contains(dir, "/man/") && !strings.Contains(dir, "/vim/") {
		return dir
	}
	return "page " + path
}
