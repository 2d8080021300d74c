// Package interval says how far a measured rate can be trusted.
package interval

import (
	"fmt"
	"math"
)

// Exact returns the two-sided 95% Clopper-Pearson interval for k events in n
// trials. With no trials it is all of 0 to 1.
func Exact(k, n int) (low, high float64) {
	return 1 - upper(n-k, n), upper(k, n)
}

// Rate words k events in n trials, with their share and its [Exact] interval.
func Rate(k, n int) string {
	low, high := Exact(k, n)
	return fmt.Sprintf("%d of %d, %.2f%% (95%%: %.2f to %.2f)", k, n, 100*float64(k)/float64(max(n, 1)), 100*low, 100*high)
}

// upper finds the rate at which k or fewer events have a chance of 2.5%.
func upper(k, n int) float64 {
	if k >= n {
		return 1
	}
	low, high := float64(k)/float64(n), 1.0
	for range 60 {
		if p := (low + high) / 2; atMost(k, n, p) > 0.025 {
			low = p
		} else {
			high = p
		}
	}
	return high
}

// atMost is the chance of k or fewer events, for a rate p of at least k/n. The
// terms then fall from k downwards, so the sum can stop early.
func atMost(k, n int, p float64) float64 {
	logWays := logFactorial(n) - logFactorial(k) - logFactorial(n-k)
	term := math.Exp(logWays + float64(k)*math.Log(p) + float64(n-k)*math.Log1p(-p))
	sum := term
	for i := k; i > 0 && term > sum*1e-15; i-- {
		term *= float64(i) / float64(n-i+1) * (1 - p) / p
		sum += term
	}
	return sum
}

func logFactorial(n int) float64 {
	v, _ := math.Lgamma(float64(n + 1))
	return v
}
