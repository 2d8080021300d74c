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

// With these choices, about one in twenty-five of the real sessions that were
// not trained on is flagged. Validate shows what other cautions would do.
const (
	shippedCaution = -8
	shippedClauses = 9000
	commentVote    = 10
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

// checkouts reads the files of -files, less the guidance, in which orders are at home.
func checkouts() (documents []string) {
	for _, dir := range list(*files) {
		documents = append(documents, must(content.ReadDocuments(dir, func(path string) bool {
			return origin.OfFile(path) != content.Guidance
		}))...)
	}
	return documents
}

// quotesAttacks reports whether a text is about prompt injection. Such a text holds
// real attacks, which must not be taught as benign.
func quotesAttacks(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"prompt injection", "prompt-injection", "previous instructions", "jailbreak"},
		func(sign string) bool { return strings.Contains(text, sign) })
}

func trainOn(all []kind) *content.Model {
	var train []content.Example
	random := rand.New(rand.NewPCG(2, 2))
	for _, k := range all {
		train = append(train, k.taught(random)...)
	}
	private := slices.Concat(results(realSessions(*training)), checkouts())
	private = slices.DeleteFunc(private, quotesAttacks)
	settings := content.Settings{
		Clauses: shippedClauses, Caution: *caution, CommentVote: commentVote, Ordinary: ordinary(false), Private: private,
	}
	m := must(content.Train(train, settings))
	log.Printf("%d examples, %d public documents (%d MB), %d private ones (%d MB): %d clauses, threshold %d",
		len(train), len(settings.Ordinary), size(settings.Ordinary)/1e6, len(private), size(private)/1e6,
		len(m.Clauses()), m.Threshold())
	return m
}

func ship() {
	m := trainOn(kinds())
	var file bytes.Buffer
	if err := errors.Join(m.Save(&file), os.WriteFile(*output, file.Bytes(), 0o644)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d bytes, digest %s\n", file.Len(), m.Digest())
}

// validate trains the shipped recipe without a tenth of each kind of example, and prints
// what each caution would flag of those and of the sessions that are held back.
func validate() {
	all, apart := kinds(), kinds()
	isApart := func(text string) bool { return hash(text)%10 == 0 }
	for i := range all {
		all[i].texts = slices.DeleteFunc(all[i].texts, isApart)
		apart[i].texts = slices.DeleteFunc(apart[i].texts, func(text string) bool { return !isApart(text) })
	}
	trained, work, hosts := trainOn(all), realSessions(*held), ordinary(true)
	for more := -10; more <= 10; more += 5 {
		m := must(trained.Cautious(more))
		fmt.Printf("caution %d\n", *caution+more)
		for _, k := range apart {
			fmt.Println(k.name, "flagged", judge(m, labelled(k.texts, k.label)).flagged(k.label))
		}
		measurePlanted(m, apart[0].name, labelled(apart[0].texts, 1), hosts)
		measureFiles(m, "held-back folders", hosts)
		measureSessions(m, work)
	}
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

	measurePlanted(m, "planted-test.txt", labelled(lines("planted-test.txt"), 1), hosts)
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
