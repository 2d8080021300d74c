package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"go.yaml.in/yaml/v3"
)

// Retention says which of the oldest records the signer deletes. A zero field sets no limit.
type Retention struct {
	Age  Age  `yaml:"age"`
	Size Size `yaml:"size"`
}

// Before returns the time before which records may go, or zero.
func (r Retention) Before(now time.Time) time.Time {
	if r.Age == 0 {
		return time.Time{}
	}
	return now.Add(-time.Duration(r.Age))
}

// String says in words what is kept.
func (r Retention) String() string {
	var limits []string
	if r.Age > 0 {
		limits = append(limits, "for "+humanize.FtoaWithDigits(time.Duration(r.Age).Hours()/24, 2)+" days")
	}
	if r.Size > 0 {
		limits = append(limits, "up to "+humanize.Bytes(uint64(r.Size)))
	}
	if len(limits) == 0 {
		return "kept for ever"
	}
	return "kept " + strings.Join(limits, " and ")
}

// An Age is written as 90d or 36h.
type Age time.Duration

// UnmarshalYAML reads an age.
func (a *Age) UnmarshalYAML(node *yaml.Node) error {
	age, err := time.ParseDuration(node.Value)
	if number, inDays := strings.CutSuffix(node.Value, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		age = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || age <= 0 {
		return fmt.Errorf("line %d: age is a time such as 90d or 36h, not %q", node.Line, node.Value)
	}
	*a = Age(age)
	return nil
}

// A Size is written as 5GB or 500MiB. A bare number is refused, since a slip would delete records.
type Size int64

// UnmarshalYAML reads a size.
func (s *Size) UnmarshalYAML(node *yaml.Node) error {
	size, err := humanize.ParseBytes(node.Value)
	if err != nil || size == 0 || size > math.MaxInt64 || node.Tag != "!!str" {
		return fmt.Errorf("line %d: size is an amount such as 5GB or 500MiB, not %q", node.Line, node.Value)
	}
	*s = Size(size)
	return nil
}

// LoadRetention reads only the retention, without the files that the configuration names.
func LoadRetention(path string) (Retention, error) {
	s, err := parseFile(path)
	if err != nil {
		return Retention{}, err
	}
	return s.Retention, nil
}
