package redact

import (
	"encoding/base64"
	"hash/maphash"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Limits on known values. Past maxKnown or maxKnownBytes the older half is forgotten.
const (
	shortestKnown = 6
	shortestBody  = 16
	longestKnown  = 16 << 10
	maxKnown      = 4096
	maxKnownBytes = 2 << 20
	// maxAlike bounds the values that have the same bytes in their middle.
	maxAlike = 32
)

// A gram is four bytes. Each value is filed under three in a row, so a search
// needs to look only at every third place in a text.
const (
	gramLength = 4
	stride     = shortestKnown - gramLength + 1
)

func gramAt(s string, i int) uint32 {
	s = s[i : i+gramLength]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// filterBit spreads grams over the 65,536 bits of the filter.
func filterBit(gram uint32) (word uint32, bit uint64) {
	n := gram * 0x9e3779b1 >> 16
	return n / 64, 1 << (n % 64)
}

// knownValues are the secrets and prompts that have been seen. They are never stored.
type knownValues struct {
	// version counts the changes, and is 0 while nothing is known.
	version atomic.Uint64
	filter  [1024]atomic.Uint64
	// spaced is set once a secret has a space in it, at which a shell may split it.
	spaced atomic.Bool

	// clean holds the hashes of texts in which a search found nothing.
	clean [1024]atomic.Uint64

	mu     sync.RWMutex
	values []*knownValue // oldest first
	bytes  int
	byGram map[uint32][]placedValue
}

type knownValue struct {
	secret string
	// spelling is what to look for: the secret, or an encoding of it.
	spelling string
	body     bool
	// lasting is set for one from the agent's start, which outlives the others.
	lasting bool
	// wordlike is set for one that may well be part of other words, or of a path.
	wordlike bool
}

type placedValue struct {
	*knownValue
	offset int // of the gram
}

// add remembers a value with its usual encodings, and reports whether it was new.
func (k *knownValues) add(v knownValue) bool {
	if len(v.secret) < shortestKnown || len(v.secret) > longestKnown || v.body && len(v.secret) < shortestBody {
		return false
	}
	if isStock(v.secret) || strings.Contains(v.secret, maskPrefix) {
		return false
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	v.wordlike = v.wordlike || !v.body && !distinctive(v.secret)
	alike := k.byGram[gramAt(v.secret, middle(v.secret))]
	if i := slices.IndexFunc(alike, func(p placedValue) bool { return p.spelling == v.secret }); i >= 0 {
		alike[i].lasting = alike[i].lasting || v.lasting
		if v.wordlike || !alike[i].wordlike {
			return false
		}
		alike[i].wordlike = false // a guess has been borne out
	}
	if len(k.values) >= maxKnown || k.bytes >= maxKnownBytes {
		k.forgetHalf()
	}
	if !v.body && strings.Contains(v.secret, " ") {
		k.spaced.Store(true)
	}
	v.secret = strings.Clone(v.secret)
	spellings := []string{v.secret}
	if !v.wordlike && !v.body {
		spellings = append(spellings, url.QueryEscape(v.secret), base64Start(v.secret), strings.ToLower(v.secret))
	}
	slices.Sort(spellings)
	for _, spelling := range slices.Compact(spellings) {
		v.spelling = spelling
		k.file(new(v))
	}
	k.version.Add(1)
	return true
}

// base64Start returns the part of a value's base64 that does not depend on what follows it.
func base64Start(value string) string {
	return base64.StdEncoding.EncodeToString([]byte(value[:len(value)-len(value)%3]))
}

func middle(spelling string) int { return (len(spelling) - shortestKnown) / 2 }

func (k *knownValues) file(v *knownValue) {
	if k.byGram == nil {
		k.byGram = map[uint32][]placedValue{}
	}
	k.values, k.bytes = append(k.values, v), k.bytes+len(v.spelling)
	for offset := middle(v.spelling); offset < middle(v.spelling)+stride; offset++ {
		gram := gramAt(v.spelling, offset)
		alike := k.byGram[gram]
		k.byGram[gram] = append(alike[max(0, len(alike)-maxAlike+1):], placedValue{v, offset})
		word, bit := filterBit(gram)
		k.filter[word].Or(bit)
	}
}

// forgetHalf keeps the lasting values and then the latest, up to half the limits.
func (k *knownValues) forgetHalf() {
	var kept []*knownValue
	var filter [len(k.filter)]uint64
	size := 0
	for _, lasting := range []bool{true, false} {
		for _, v := range slices.Backward(k.values) {
			if v.lasting == lasting && len(kept) < maxKnown/2 && size < maxKnownBytes/2 {
				kept, size = append(kept, v), size+len(v.spelling)
			}
		}
	}
	k.values, k.bytes, k.byGram = nil, 0, nil
	for _, v := range slices.Backward(kept) {
		k.file(v)
	}
	// Searches read the filter with no lock, so a kept value's bit is never clear.
	for gram := range k.byGram {
		word, bit := filterBit(gram)
		filter[word] |= bit
	}
	for i := range filter {
		k.filter[i].Store(filter[i])
	}
}

const shortestClean = 24

// cleanSlot returns where a text is noted as clean, and the note, which holds
// only while the same values are known.
func (k *knownValues) cleanSlot(text string, expands bool) (*atomic.Uint64, uint64) {
	hash := maphash.String(memoSeed, text)
	key := hash + 2*k.version.Load()
	if expands {
		key++
	}
	return &k.clean[key%uint64(len(k.clean))], key
}

// find appends the places of the known values in text.
func (k *knownValues) find(hits []hit, text string) []hit {
	if k == nil || k.version.Load() == 0 {
		return hits
	}
	for i := 0; i+gramLength <= len(text); i += stride {
		gram := gramAt(text, i)
		if word, bit := filterBit(gram); k.filter[word].Load()&bit == 0 {
			continue
		}
		if h, found := k.at(text, i, gram); found {
			hits = append(hits, h)
			i = max(i, h.end-stride)
		}
	}
	return hits
}

// at returns the longest known value that has its gram at text[i].
func (k *knownValues) at(text string, i int, gram uint32) (longest hit, found bool) {
	k.mu.RLock()
	defer k.mu.RUnlock()
	for _, v := range k.byGram[gram] {
		start := i - v.offset
		end := start + len(v.spelling)
		if start < 0 || !strings.HasPrefix(text[start:], v.spelling) || v.wordlike && v.isChance(text, start) {
			continue
		}
		if end-start > longest.end-longest.start {
			longest, found = hit{start: start, end: end, secret: v.secret, body: v.body, known: true}, true
		}
	}
	return longest, found
}

// isChance reports whether a wordlike value, at text[start], is rather part of a path or of a longer name.
func (v *knownValue) isChance(text string, start int) bool {
	from, end := max(0, start-256), start+len(v.spelling)
	joins := func(c byte) bool { return class[c]&worded != 0 || c == '.' }
	inPath := isPath(text[from+strings.LastIndexAny(text[from:start], " \n'\"=")+1:])
	inName := start > 0 && joins(text[start-1]) || end < len(text) && joins(text[end])
	if v.lasting && len(v.spelling) >= shortestChosen { // the agent was given it as a secret
		return inPath && !inName // a project's name is often its test password too
	}
	return inPath || inName
}

// findSplit adds to arguments the known values that a shell has split among them.
func (k *knownValues) findSplit(words []word) {
	if !k.spaced.Load() {
		return
	}
	texts := make([]string, len(words))
	for i := range words {
		texts[i] = words[i].text
	}
	i, at := 0, 0 // words[i] starts there
	for _, h := range k.find(nil, strings.Join(texts, " ")) {
		for ; at+len(texts[i]) < h.end; i++ {
			words[i].addPart(h, at)
			at += len(texts[i]) + 1
		}
		words[i].addPart(h, at)
	}
}

// addPart adds what a word has of a hit in a longer text, in which it starts at at.
func (w *word) addPart(h hit, at int) {
	h.start, h.end = max(0, h.start-at), min(len(w.text), h.end-at)
	if h.start < h.end && !h.body {
		w.hits = append(w.hits, h)
	}
}

// distinctive reports whether a value is unlikely to occur by chance.
func distinctive(value string) bool {
	all := classes(value)
	mixed := all&digit != 0 && all&(lower|upper) != 0 || !only(value, worded, "./ ")
	return len(value) >= 20 || len(value) >= 8 && mixed
}

// isStock reports whether a value is one that examples and test set-ups use for
// a password. Such a word means something else wherever it appears again.
func isStock(value string) bool {
	switch keyword(value) {
	case "password", "secret", "changeme", "example", "default", "postgres", "mariadb", "mongodb", "rabbitmq", "docker",
		"testing", "test-key", "test-token", "localhost", "ubuntu", "vagrant", "grafana", "elastic", "airflow",
		"development", "production", "placeholder", "redacted", "required", "optional", "enabled", "disabled":
		return true
	}
	return false
}
