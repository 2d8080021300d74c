package redact

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maskPrefix = "[masked"
	// cutLength is room for the note of a cut.
	cutLength = 64
)

// reach is how much of each end of a long text is searched. It goes past the
// part that is kept, to see the whole of a secret that lies across the cut.
func (r *Redactor) reach() int { return r.maxText + r.maxText/2 }

func (r *Redactor) head(s string) string { return s[:min(len(s), r.reach())] }

// searchEnds searches the parts of s that may be kept.
func (r *Redactor) searchEnds(find *search, s string) []hit {
	reach := r.reach()
	if len(s) <= 2*reach {
		return find.text(s, 0)
	}
	hits, from := find.text(s[:reach], 0), len(s)-reach
	line := strings.IndexByte(s[from:from+reach/2], '\n')
	goesOn := slices.ContainsFunc(hits, func(h hit) bool { return h.end >= reach-1 })
	inLongWord := !strings.ContainsAny(s[from:from+reach/2], " \n")
	if goesOn || inLongWord || strings.Contains(s[from:], "PRIVATE KEY") {
		return find.text(s, 0) // the end may be part of a secret that began long before
	}
	from += line + 1
	for _, h := range find.text(s[from:], 0) {
		h.start, h.end = h.start+from, h.end+from
		hits = append(hits, h)
	}
	return hits
}

// render replaces the hits in s. Of a result that is too long it keeps both ends.
func (r *Redactor) render(s string, hits []hit) string {
	if len(hits) == 0 && len(s) <= r.maxText {
		return s
	}
	if len(s) <= 2*r.reach() {
		masked := r.replace(s, hits, 0, len(s))
		if len(masked) <= r.maxText {
			return masked
		}
		return r.join(s, masked, masked)
	}
	return r.join(s, r.replace(s, hits, 0, r.maxText/2), r.replace(s, hits, len(s)-r.maxText/2, len(s)))
}

// join puts the note of a cut between the start of head and the end of tail.
func (r *Redactor) join(whole, head, tail string) string {
	keep := (r.maxText - cutLength) / 2
	end, start := min(len(head), keep), max(0, len(tail)-keep)
	for end < len(head) && end > keep-utf8.UTFMax && !utf8.RuneStart(head[end]) {
		end--
	}
	for limit := min(len(tail), start+utf8.UTFMax); start < limit && !utf8.RuneStart(tail[start]); {
		start++
	}
	return fmt.Sprintf("%s [cut from %d bytes%s] %s", head[:end], len(whole), r.digest(whole), tail[start:])
}

func sortHits(hits []hit) {
	if len(hits) > 1 {
		slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	}
}

// replace returns s[from:to] with a mask for each hit that reaches into it.
func (r *Redactor) replace(s string, hits []hit, from, to int) string {
	sortHits(hits)
	var out strings.Builder
	out.Grow(to - from)
	at := from
	for _, h := range hits {
		if h.end <= at || h.start >= to {
			continue
		}
		if h.start >= at || at == from {
			out.WriteString(s[at:max(at, h.start)])
			out.WriteString(r.mask(h))
		}
		at = h.end
	}
	out.WriteString(s[min(at, to):to])
	return out.String()
}

func (r *Redactor) mask(h hit) string {
	if h.body {
		return fmt.Sprintf("%s:%d-bytes%s]", maskPrefix, len(h.secret), r.digest(h.secret))
	}
	return maskPrefix + r.digest(h.secret) + "]"
}

// A digester is kept, because setting its key costs more than using it.
type digester struct {
	mac hash.Hash
	sum [sha256.Size]byte
}

// digest returns a colon and a short keyed hash, or nothing if there is no key.
func (r *Redactor) digest(parts ...string) string {
	if len(r.key) == 0 {
		return ""
	}
	d, _ := r.digesters.Get().(*digester)
	if d == nil {
		d = &digester{mac: hmac.New(sha256.New, r.key)}
	}
	defer r.digesters.Put(d)
	d.mac.Reset()
	for _, part := range parts {
		d.mac.Write(append([]byte(part), 0))
	}
	return ":" + hex.EncodeToString(d.mac.Sum(d.sum[:0])[:4])
}
