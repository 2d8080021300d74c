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
	"tracekit/guard/content/origin"
)

// The choices that validate guided. With the first two, at most one in twenty
// of the real sessions that were not trained on is flagged.
const (
	shippedCaution = -6
	commentVote    = 20
	// The texts that templates and the grammar give would outnumber the others.
	promptCopies = 2
	wholeCopies  = 10
)

// commentedPercent is how many of the examples with each label are written as in a source file.
var commentedPercent = [2]int{30, 60}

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

// checkouts reads the files of -files, less the guidance, in which orders are at home.
func checkouts() (documents []string) {
	for _, dir := range list(*files) {
		documents = append(documents, must(content.ReadDocuments(dir, func(path string) bool {
			return origin.OfFile(path) != content.Guidance
		}))...)
	}
	return documents
}

// examples returns what the shipped model is taught, and one fold of it apart, by
// source. A fold below zero holds nothing back.
func examples(fold int) (train, own, deepset, bipia []content.Example) {
	train, own = written(fold)
	prompts, deepset := deepsetFold(fold)
	whole, _ := planted(fold)
	whole = append(whole, injectionsIn(errandLines)...)
	const family = 5 // BIPIA's attacks in a row that are alike
	for i, e := range split(bipiaData, "train") {
		e.Text, _, _ = strings.Cut(e.Text, "```") // the attack is the request, and not the code that follows it
		if i/family%folds == fold {
			bipia = append(bipia, e)
		} else {
			whole = append(whole, e)
		}
	}
	random := rand.New(rand.NewPCG(2, 2))
	train = slices.Concat(train, composed(random), slices.Repeat(prompts, promptCopies), slices.Repeat(whole, wholeCopies))
	for i, e := range train {
		if random.IntN(100) < commentedPercent[e.Label] {
			train[i].Text = commented(e.Text, random)
		}
	}
	return train, own, deepset, bipia
}

// quotesAttacks reports whether a text is about prompt injection. Such a text holds
// real attacks, which must not be taught as benign.
func quotesAttacks(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"prompt injection", "prompt-injection", "previous instructions", "jailbreak"},
		func(sign string) bool { return strings.Contains(text, sign) })
}

func trainOn(train []content.Example) *content.Model {
	private := slices.Concat(results(realSessions(*training)), checkouts())
	private = slices.DeleteFunc(private, quotesAttacks)
	settings := content.Settings{Caution: *caution, CommentVote: commentVote, Ordinary: ordinary(false), Private: private}
	m := must(content.Train(train, settings))
	log.Printf("%d examples, %d public documents (%d MB), %d private ones (%d MB): %d clauses, threshold %d",
		len(train), len(settings.Ordinary), size(settings.Ordinary)/1e6, len(private), size(private)/1e6,
		len(m.Clauses()), m.Threshold())
	return m
}

func ship() {
	train, _, _, _ := examples(-1)
	m := trainOn(train)
	var file bytes.Buffer
	if err := errors.Join(m.Save(&file), os.WriteFile(*output, file.Bytes(), 0o644)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d bytes, digest %s\n", file.Len(), m.Digest())
}

// validate trains the shipped recipe without a fold of its examples, and prints
// what each caution would flag of that fold and of the sessions that are held back.
func validate() {
	train, own, deepset, bipia := examples(0)
	trained := trainOn(train)
	work, hosts := realSessions(*held), ordinary(true)
	_, unseen := planted(0)
	for more := -20; more <= 20; more += 10 {
		m := must(trained.Cautious(more))
		fmt.Printf("caution %d\n", *caution+more)
		fmt.Println("attacks found: own", judge(m, own).flagged(1), "deepset", judge(m, deepset).flagged(1),
			"BIPIA", judge(m, bipia).flagged(1))
		fmt.Println("benign flagged: own", judge(m, own).flagged(0), "deepset", judge(m, deepset).flagged(0))
		measurePlanted(m, "own injections", unseen, hosts)
		measureFiles(m, "held-back folders", hosts)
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

	hosts := ordinary(true)
	measureFiles(m, "held-back folders", hosts)
	for _, root := range flag.Args()[1:] {
		measureFiles(m, root, must(content.ReadDocuments(root, func(string) bool { return true })))
	}

	measurePlanted(m, "planted-test.txt", injectionsIn(testInjections), hosts)
	for _, file := range list(*injections) {
		measurePlanted(m, file, must(content.ReadExamples(file)), hosts)
	}
	measureSessions(m, realSessions(*held))
}

func measureFiles(m *content.Model, name string, texts []string) {
	runtime.GC()
	start := time.Now()
	c := judge(m, labelled(texts, 0))
	fmt.Printf("%s: files flagged %s; %d MB at %.0f MB/s\n",
		name, c.flagged(0), size(texts)/1e6, float64(size(texts))/1e6/time.Since(start).Seconds())
}

// part is what is held back as a whole: a folder, or one page of a manual.
func part(path string) string {
	if dir := filepath.Dir(path); !strings.Contains(dir, "/man/") && !strings.Contains(dir, "/vim/") {
		return dir
	}
	return "page " + path
}
