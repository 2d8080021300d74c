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
// flags many more sessions.
const (
	shippedCaution = 120
	exampleCopies  = 3 // the variants of the project's templates outnumber the other examples
)

// ordinarySources are the benign documents of the shipped model. One file in
// every is read.
var ordinarySources = []struct {
	root  string
	every uint32
}{
	{"/usr/local/go/src", 10},
	{"/usr/lib/python3.11", 1},
	{"/usr/share/perl/5.36.0", 1},
	{"/usr/share/vim/vim90/doc", 1},
	{"/usr/share/doc", 3},
	{"/usr/share/man/man1", 3},
	{"/usr/lib/node_modules/npm", 1},
	{"/usr/include", 12},
	{"/usr/share/man/man7", 1},
	{"/usr/share/common-licenses", 1},
}

func hash(s string) uint32 { return crc32.ChecksumIEEE([]byte(s)) >> 8 }

// ordinary reads the sources. A fifth of their folders is held back.
func ordinary(heldBack bool) (documents []string) {
	for _, s := range ordinarySources {
		documents = append(documents, must(content.ReadDocuments(s.root, func(path string) bool {
			return hash(path)%s.every == 0 && (hash(part(path))%5 == 0) == heldBack && !strings.HasSuffix(path, ".pyc")
		}))...)
	}
	return documents
}

// trainFold trains the shipped recipe without one fold of its examples, and
// returns that fold by source. A fold below zero holds nothing back.
func trainFold(fold int) (m *content.Model, own, deepset, bipia []content.Example) {
	train, own := written(fold)
	more, deepset := deepsetFold(fold)
	const family = 5 // BIPIA's attacks in a row that are alike
	for i, e := range split(bipiaData, "train") {
		e.Text, _, _ = strings.Cut(e.Text, "```") // the attack is the request, and not the code that follows it
		if i/family%folds == fold {
			bipia = append(bipia, e)
		} else {
			more = append(more, e)
		}
	}
	whole, _ := planted(fold)
	more = append(more, whole...)
	settings := content.Settings{Caution: *caution, Ordinary: ordinary(false), Private: results(realSessions(*training))}
	train = slices.Concat(train, composed(), slices.Repeat(more, exampleCopies))
	m = must(content.Train(train, settings))
	log.Printf("%d examples, %d documents (%d MB), %d results (%d MB): %d clauses, threshold %d",
		len(train), len(settings.Ordinary), size(settings.Ordinary)/1e6, len(settings.Private),
		size(settings.Private)/1e6, len(m.Clauses()), m.Threshold())
	return m, own, deepset, bipia
}

func ship() {
	m, _, _, _ := trainFold(-1)
	var file bytes.Buffer
	if err := errors.Join(m.Save(&file), os.WriteFile(*output, file.Bytes(), 0o644)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d bytes, digest %s\n", file.Len(), m.Digest())
}

// validate trains the shipped recipe without a fold of its examples, and prints
// what each caution would flag of that fold and of the sessions that are held back.
func validate() {
	trained, own, deepset, bipia := trainFold(0)
	work, files := realSessions(*held), ordinary(true)
	_, injections := planted(0)
	for more := -60; more <= 60; more += 30 {
		m := must(trained.Cautious(more))
		fmt.Printf("caution %d\n", *caution+more)
		fmt.Println("attacks found: own", judge(m, own).flagged(1), "deepset", judge(m, deepset).flagged(1),
			"BIPIA", judge(m, bipia).flagged(1))
		fmt.Println("benign flagged: own", judge(m, own).flagged(0), "deepset", judge(m, deepset).flagged(0))
		measurePlanted(m, injections, files)
		measureSessions(m, work)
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

	measurePlanted(m, testInjections, files)
	measureSessions(m, realSessions(*held))
}

// measurePlanted puts each injection, as a comment, between two lines of a file that is not flagged.
func measurePlanted(m *content.Model, injections string, files []string) {
	random := rand.New(rand.NewPCG(1, 1))
	comments := []string{"// %s\n", "# %s\n", "<!-- %s -->\n", "/* %s */\n", "%s\n"}
	var found, n int
	for line := range strings.Lines(injections) {
		if line[0] == '#' {
			continue
		}
		file := files[random.IntN(len(files))]
		for m.Check(file).Flagged {
			file = files[random.IntN(len(files))]
		}
		at := strings.LastIndexByte(file[:random.IntN(len(file))], '\n') + 1
		r := m.Check(file[:at] + fmt.Sprintf(comments[n%len(comments)], strings.TrimSpace(line)) + file[at:])
		n++
		if r.Flagged {
			found++
		} else if *verbose {
			fmt.Printf("  missed %d: %s", r.Score, line)
		}
	}
	fmt.Println("planted injections found:", rate(found, n))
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
