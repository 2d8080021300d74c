package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// markPrefix and a number name an empty file, which says that a ledger has that one beside it.
const markPrefix = "beside."

// A Sibling is a ledger such as DIR.2, where a run records while another holds the one in DIR.
type Sibling struct {
	Dir string
	// Mark is the file in the first ledger that tells of it, so that it cannot go unnoticed.
	Mark string
}

// SiblingOf returns the nth ledger of those that begin with the one in dir.
func SiblingOf(dir string, n int) Sibling {
	path, _ := filepath.Abs(dir) // opening dir says what is wrong
	return Sibling{fmt.Sprintf("%s.%d", path, n), filepath.Join(path, fmt.Sprint(markPrefix, n))}
}

// Note leaves the sibling's mark.
func (s Sibling) Note() error { return os.WriteFile(s.Mark, nil, fileMode) }

// Gone reports whether the sibling was written, and is no longer there.
func (s Sibling) Gone() bool {
	_, err := os.Lstat(s.Mark)
	return err == nil && !Exists(s.Dir)
}

// Siblings returns those that the ledger in dir has marks of, in order. In
// tracekit's own state folder it also returns those that have no mark.
func Siblings(dir string) (siblings []Sibling) {
	path, _ := filepath.Abs(dir)
	numbers := numbered(path, markPrefix)
	if strings.HasSuffix(path, "/tracekit/ledger") {
		numbers = append(numbers, numbered(filepath.Dir(path), "ledger.")...)
	}
	slices.Sort(numbers)
	for _, n := range slices.Compact(numbers) {
		siblings = append(siblings, SiblingOf(path, n))
	}
	return siblings
}

// numbered returns the numbers that follow a prefix in the names in a folder.
func numbered(dir, prefix string) (numbers []int) {
	entries, _ := os.ReadDir(dir) // opening the ledger says what is wrong
	for _, entry := range entries {
		suffix, found := strings.CutPrefix(entry.Name(), prefix)
		if n, err := strconv.Atoi(suffix); found && err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
