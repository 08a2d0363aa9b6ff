package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
)

// The two sides of a comparison.
const (
	before = iota
	after
)

var sideNames = [2]string{"old", "new"}

// policy decides what a slowdown is. Every benchmark is screened cheaply, and
// those that look slower are tested on fresh runs, so that picking them does not
// bias the test. Those still unclear get one longer test, fresh again. All counts
// are fixed beforehand.
type policy struct {
	threshold, alpha float64
	screen, confirm  int // rounds
	tries            int // runs of each side in a round
}

var defaults = policy{threshold: 0.10, alpha: 0.01, screen: 4, confirm: 20, tries: 3}

func (p policy) check() error {
	if !(p.threshold >= 0 && p.alpha > 0 && p.alpha < 1) || p.screen < 1 || p.confirm < 1 || p.tries < 1 {
		return errors.New("-threshold must be at least 0, -alpha between 0 and 1, and the counts at least 1")
	}
	return nil
}

type verdict string

const (
	fine   verdict = "ok"
	noisy  verdict = "too noisy to tell"
	slower verdict = "SLOWER"
)

type finding struct {
	name      string
	rounds    int
	ratio     benchmath.Summary // of new time to old
	worst     float64           // the largest ratio of a round
	confirmed bool              // whether it was a suspect, and so has an interval
	verdict   verdict
}

// timer runs a benchmark once on one side, and returns its time per operation.
type timer func(side int, name string) (float64, error)

// judge times the benchmarks and returns a finding for each.
func (p policy) judge(names []string, time timer, progress io.Writer) ([]finding, error) {
	findings := make([]finding, len(names))
	var all, suspects []*finding
	for i, name := range names {
		findings[i] = finding{name: name, verdict: fine}
		all = append(all, &findings[i])
	}
	if err := p.measure(all, p.screen, 0.5, time, progress); err != nil {
		return nil, err
	}
	for _, f := range all {
		// Any doubt makes a suspect, so that noise seldom hides a slowdown here.
		if f.worst > 1+p.threshold {
			suspects = append(suspects, f)
		}
	}
	for _, rounds := range []int{p.confirm, 3 * p.confirm} {
		if len(suspects) == 0 {
			break
		}
		// Bonferroni's correction: the suspects share one chance of a false alarm.
		// An alarm needs one end of a two-sided interval, so each stage spends half.
		if err := p.measure(suspects, rounds, 1-p.alpha/float64(len(suspects)), time, progress); err != nil {
			return nil, err
		}
		for _, f := range suspects {
			if math.IsInf(f.ratio.Lo, 0) {
				return nil, fmt.Errorf("%d rounds cannot show a slowdown in %d suspects at -alpha %g: raise -confirm", rounds, len(suspects), p.alpha)
			}
			f.confirmed, f.verdict = true, p.verdict(f.ratio)
		}
		suspects = slices.DeleteFunc(suspects, func(f *finding) bool { return f.verdict != noisy })
	}
	return findings, nil
}

func (p policy) verdict(ratio benchmath.Summary) verdict {
	switch {
	case ratio.Center > 1+p.threshold && ratio.Lo > 1:
		return slower
	case ratio.Hi > 1+p.threshold:
		return noisy
	}
	return fine
}

// measure sets each finding's median ratio. In a round the two sides run
// alternately, which cancels a slowly changing load, and each counts its best
// time, since disturbances only add. The sides take turns to go first. A round
// visits every benchmark, so that one burst spoils few ratios of each.
func (p policy) measure(findings []*finding, rounds int, confidence float64, time timer, progress io.Writer) error {
	ratios := make([][]float64, len(findings))
	for round := range rounds {
		_, _ = fmt.Fprintf(progress, "round %d of %d, on %d benchmarks\n", round+1, rounds, len(findings))
		for i, f := range findings {
			best := [2]float64{math.Inf(1), math.Inf(1)}
			for turn := range 2 * p.tries {
				side := (round + turn) % 2
				seconds, err := time(side, f.name)
				if err != nil {
					return err
				}
				best[side] = min(best[side], seconds)
			}
			ratios[i] = append(ratios[i], best[after]/best[before])
		}
	}
	for i, f := range findings {
		f.rounds, f.worst = rounds, slices.Max(ratios[i])
		f.ratio = benchmath.AssumeNothing.Summary(benchmath.NewSample(ratios[i], &benchmath.DefaultThresholds), confidence)
	}
	return nil
}
