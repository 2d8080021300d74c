package interval

import (
	"math"
	"testing"
)

func TestExact(t *testing.T) {
	for _, c := range []struct {
		k, n      int
		low, high float64
	}{
		{0, 0, 0, 1},
		{0, 1000, 0, 1 - math.Pow(0.025, 1.0/1000)},
		{1000, 1000, math.Pow(0.025, 1.0/1000), 1},
		{1, 2, 1 - math.Sqrt(0.975), math.Sqrt(0.975)},
		{5, 10, 0.187086, 0.812914},
		{50_000_000, 100_000_000, 0.499902, 0.500098},
	} {
		low, high := Exact(c.k, c.n)
		if math.Abs(low-c.low) > 1e-6 || math.Abs(high-c.high) > 1e-6 {
			t.Errorf("Exact(%d, %d) = %f, %f, want %f, %f", c.k, c.n, low, high, c.low, c.high)
		}
	}
}
