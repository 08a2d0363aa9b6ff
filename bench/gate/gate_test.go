package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// recorded returns the times of back-to-back runs of one unchanged benchmark, on
// a machine that was busy with other work.
func recorded(t *testing.T) (seconds []float64) {
	t.Helper()
	text, err := os.ReadFile("testdata/busy.txt")
	if err != nil {
		t.Fatal(err)
	}
	timings, err := parse(string(text))
	if err != nil || len(timings) < 100 {
		t.Fatalf("%d timings, %v", len(timings), err)
	}
	for _, timing := range timings {
		seconds = append(seconds, timing.seconds)
	}
	return seconds
}

// replay judges benchmarks whose rounds are stretches of the recording,
// with the new side of benchmark 0 scaled by the factor.
func replay(t *testing.T, seconds []float64, random *rand.Rand, benchmarks int, factor float64) []finding {
	t.Helper()
	names := make([]string, benchmarks)
	for i := range names {
		names[i] = fmt.Sprint(i)
	}
	calls, at := 0, 0
	findings, err := defaults.judge(names, func(side int, name string) (float64, error) {
		if at++; calls%(2*defaults.tries) == 0 {
			at = random.IntN(len(seconds) - 2*defaults.tries)
		}
		calls++
		if side == after && name == "0" {
			return factor * seconds[at], nil
		}
		return seconds[at], nil
	}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func TestDecisionsOnRecordedNoise(t *testing.T) {
	const trials = 200
	seconds, random := recorded(t), rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		factor      float64
		least, most int // failing trials
	}{
		{0.8, 0, trials / 100},
		{1, 0, trials / 100},
		{1.2, trials * 3 / 4, trials},
	} {
		failed := 0
		for range trials {
			if report(io.Discard, replay(t, seconds, random, 50, c.factor)) != nil {
				failed++
			}
		}
		t.Logf("factor %g: %d of %d comparisons failed", c.factor, failed, trials)
		if failed < c.least || failed > c.most {
			t.Errorf("factor %g: want %d to %d", c.factor, c.least, c.most)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		time func(side, call int) float64
		want verdict
	}{
		"steady drift":           {func(_, call int) float64 { return 100 + float64(call) }, fine},
		"second run is slower":   {func(_, call int) float64 { return 1 + 0.3*float64(call%2) }, noisy},
		"sure but small":         {func(side, _ int) float64 { return 1 + 0.07*float64(side) }, fine},
		"20% under a drift":      {func(side, call int) float64 { return (100 + float64(call)) * (1 + 0.2*float64(side)) }, slower},
		"slow only in screening": {func(side, call int) float64 { return 1 + float64(side*max(0, 2*defaults.tries*defaults.screen-call)) }, fine},
		"large but erratic": {func(side, call int) float64 {
			return 1 + float64(side)*[]float64{0.4, -0.3, 0.4}[call/(2*defaults.tries)%3]
		}, noisy},
	} {
		call := -1
		findings, err := defaults.judge([]string{name}, func(side int, _ string) (float64, error) {
			call++
			return c.time(side, call), nil
		}, io.Discard)
		if err != nil || findings[0].verdict != c.want {
			t.Errorf("%s: got %+v, %v; want %s", name, findings, err, c.want)
		}
	}
}

func TestTooFewRoundsCannotPass(t *testing.T) {
	p := defaults
	p.confirm = 4
	_, err := p.judge([]string{"a"}, func(side int, _ string) (float64, error) { return float64(1 + side), nil }, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "raise -confirm") {
		t.Errorf("got %v", err)
	}
}

// TestRevisions uses benchmarks that report a made-up time, so nothing is timed.
func TestRevisions(t *testing.T) {
	if testing.Short() {
		t.Skip("builds Go programs")
	}
	t.Chdir(t.TempDir())
	write := func(path, text string) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	benchmarks := func(times string) {
		write("bench/a_test.go", `package bench
import "testing"
func BenchmarkStep(b *testing.B) {
	for name, ns := range map[string]float64{`+times+`} {
		b.Run(name, func(b *testing.B) { b.ReportMetric(ns, "ns/op") })
	}
}`)
	}
	write("go.mod", "module example\n")
	benchmarks(`"n=1": 100, "n=1+(0)": 100, "gone": 5`)
	for _, args := range []string{"init", "add .", "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -m old"} {
		if _, err := output(t.Context(), "", "git", strings.Fields(args)...); err != nil {
			t.Fatal(err)
		}
	}
	benchmarks(`"n=1": 100, "n=1+(0)": 120`)
	gate := func(args string) (string, error) {
		var out strings.Builder
		err := run(t.Context(), strings.Fields("-benchtime 1x -tries 1 -screen 1 -confirm 9 "+args), &out, io.Discard)
		return strings.Join(strings.Fields(out.String()), " "), err
	}

	out, err := gate("-out runs HEAD")
	if !errors.Is(err, errSlower) {
		t.Errorf("a planted slowdown gave %v", err)
	}
	for _, want := range []string{"Step/n=1 1 +0.0% ok", "Step/n=1+(0) 9 +20.0% +20.0% to +20.0% SLOWER", "Step/gone is only in the old"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in %q", want, out)
		}
	}
	saved, _ := os.ReadFile("runs/new.txt")
	if timings, _ := parse(string(saved)); len(timings) != 11 {
		t.Errorf("saved %d runs, want 11", len(timings))
	}
	if out, err := gate("HEAD HEAD"); err != nil {
		t.Errorf("equal revisions gave %v: %s", err, out)
	}
	for _, args := range []string{"-bench Nothing HEAD", "no-such-revision", "-alpha 2 HEAD", ""} {
		if _, err := gate(args); err == nil || errors.Is(err, errSlower) {
			t.Errorf("%q gave %v", args, err)
		}
	}
}
