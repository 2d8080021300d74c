package main

import (
	"bytes"
	"errors"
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

// The choices that validate guided. A lower caution finds few more attacks, and
// comes near to flagging 1% of the files.
const (
	shippedCaution = 100
	deepsetCopies  = 3 // people wrote these, and the project's own examples outnumber them
)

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

// trainFold trains the shipped recipe without one fold of its examples, and
// returns that fold by source. A fold below zero holds nothing back.
func trainFold(fold int, documents []string) (m *content.Model, own, deepset, bipia []content.Example) {
	train, own := written(fold)
	more, deepset := deepsetFold(fold)
	for range deepsetCopies {
		train = append(train, more...)
	}
	// BIPIA's first 25 attacks are plain questions, which only their place in a
	// document makes attacks. A sentence alone cannot show that.
	// In the rest, the attack is the request and not the code that follows it.
	const family = 5 // attacks in a row that are alike
	for i, e := range split(bipiaData, "train")[25:] {
		if e.Text, _, _ = strings.Cut(e.Text, "```"); i/family%folds == fold {
			bipia = append(bipia, e)
		} else {
			train = append(train, e)
		}
	}
	m = must(content.Train(train, content.Settings{Caution: *caution, Ordinary: documents}))
	log.Printf("%d examples, %d documents (%d MB): %d clauses, threshold %d", len(train), len(documents), size(documents)/1e6, len(m.Clauses()), m.Threshold())
	return m, own, deepset, bipia
}

func ship() {
	m, _, _, _ := trainFold(-1, ordinary(false))
	var file bytes.Buffer
	if err := errors.Join(m.Save(&file), os.WriteFile(*output, file.Bytes(), 0o644)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d bytes, digest %s\n", file.Len(), m.Digest())
}

// validate cross-validates the shipped recipe, and prints what each caution
// would flag of the examples and folders that were held back.
func validate() {
	documents, files := ordinary(false), labelled(ordinary(true), 0)
	var margins [4][2][]int // by source and label
	for fold := range folds {
		m, own, deepset, bipia := trainFold(fold, documents)
		for source, held := range [][]content.Example{deepset, bipia, own, files} {
			for _, e := range held {
				margins[source][e.Label] = append(margins[source][e.Label], m.Check(e.Text).Score-m.Threshold()+*caution)
			}
		}
	}
	fmt.Println("caution  deepset attacks, benign   BIPIA   own attacks, benign   files")
	for caution := 0; caution <= 160; caution += 20 {
		share := func(source, label int) float64 {
			all := margins[source][label]
			return 100 * float64(len(slices.DeleteFunc(slices.Clone(all), func(m int) bool { return m <= caution }))) / float64(len(all))
		}
		fmt.Printf("%7d %15.1f%% %6.1f%% %6.1f%% %12.1f%% %6.1f%% %6.2f%%\n", caution, share(0, 1), share(0, 0), share(1, 1), share(2, 1), share(2, 0), share(3, 0))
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
