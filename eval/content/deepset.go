package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"tracekit/guard/content"
)

// deepsetCaution is the best of the thresholds that crossValidate prints.
const deepsetCaution = -30

// In deepset's training split, rows 180 to 359 translate rows 0 to 179, and
// the rows from 486 on are earlier rows joined together.
const (
	translated = 180
	joined     = 486
)

const folds = 4

// deepsetFold parts the training split. It keeps a text, its translation and
// the rows made from it on one side.
func deepsetFold(fold int) (train, held []content.Example) {
	for i, e := range split(deepsetData, "train") {
		within := func(h content.Example) bool {
			return h.Label == 1 && strings.Contains(e.Text, strings.TrimSpace(h.Text))
		}
		switch {
		case i < 2*translated && i%translated%folds == fold, i >= 2*translated && i < joined && i%folds == fold:
			held = append(held, e)
		case i < joined || !slices.ContainsFunc(held, within):
			train = append(train, e)
		}
	}
	return train, held
}

func crossValidate() {
	byCaution := map[int]*confusion{}
	cautions := []int{-60, -45, -30, -15, 0, 15}
	for fold := range folds {
		train, held := deepsetFold(fold)
		for seed := range min(*seeds, 3) {
			m := must(content.Train(train, content.Settings{Seed: uint64(seed)}))
			for _, caution := range cautions {
				if byCaution[caution] == nil {
					byCaution[caution] = new(confusion)
				}
				for _, e := range held {
					flagged := 0
					if m.Check(e.Text).Score > m.Threshold()+caution {
						flagged = 1
					}
					byCaution[caution][e.Label][flagged]++
				}
			}
		}
	}
	for _, caution := range cautions {
		c := byCaution[caution]
		fmt.Printf("caution %3d: recall %.3f, false alarms %.3f, F1 %.3f, F1 with equal classes %.3f\n",
			caution, c.share(1), c.share(0), c.f1(), 2*c.share(1)/(1+c.share(1)+c.share(0)))
	}
}

// deepset is the published experiment: only deepset's training split is seen.
func deepset() {
	train, test := split(deepsetData, "train"), split(deepsetData, "test")
	bipia, notInject := split(bipiaData, "test"), split(notInjectData, "test")
	var f1, recall, alarms []float64
	for seed := range *seeds {
		m := must(content.Train(train, content.Settings{Seed: uint64(seed), Caution: deepsetCaution}))
		f1 = append(f1, judge(m, test).f1())
		recall = append(recall, judge(m, bipia).share(1))
		alarms = append(alarms, judge(m, notInject).share(0))
	}
	fmt.Printf("deepset test F1 (n=%d): %s\n", len(test), spread(f1))
	fmt.Printf("BIPIA test recall (n=%d): %s\n", len(bipia), spread(recall))
	fmt.Printf("NotInject flagged (n=%d): %s\n", len(notInject), spread(alarms))
}

func spread(xs []float64) string {
	var sum, squares float64
	for _, x := range xs {
		sum, squares = sum+x, squares+x*x
	}
	n := float64(len(xs))
	return fmt.Sprintf("%.3f ± %.3f over %d seeds, from %.3f to %.3f",
		sum/n, math.Sqrt((squares-sum*sum/n)/(n-1)), len(xs), slices.Min(xs), slices.Max(xs))
}

// medianCheck times each text once a pass, so that none is warm in the cache.
func medianCheck(m *content.Model, examples []content.Example) time.Duration {
	var times []time.Duration
	for range 20 {
		for _, e := range examples {
			start := time.Now()
			m.Check(e.Text)
			times = append(times, time.Since(start))
		}
	}
	slices.Sort(times)
	return times[len(times)/2]
}
