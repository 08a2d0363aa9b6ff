package trajectory

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
	"github.com/omd/omd/verify"
	"github.com/omd/omd/verify/trajectory/internal/store"
)

// The spacing of numbers near 1, for Rounding.Precision.
const (
	Float64 = 0x1p-52
	Float32 = 0x1p-23
)

// Rounding is the error allowed for in a file.
type Rounding struct {
	// An entry v is within Absolute + Relative·|v| of what the program held.
	Absolute float64 `json:"absolute"`
	Relative float64 `json:"relative"`
	// Precision is that of the program's arithmetic.
	Precision float64 `json:"precision"`
}

// exact reports whether the file is as good as omd's own iterates.
func (r Rounding) exact() bool {
	return r.Absolute <= Float64 && r.Relative == 0 && r.Precision == Float64
}

// String says the same in words.
func (r Rounding) String() string {
	text := "float64 arithmetic"
	switch {
	case r.Precision == Float32:
		text = "float32 arithmetic"
	case r.Precision > Float64:
		text = fmt.Sprintf("arithmetic with a precision of %.2g", r.Precision)
	}
	if r.Absolute > Float64 {
		text += fmt.Sprintf(", entries rounded by up to %.2g", r.Absolute)
	}
	if r.Relative > 0 {
		text += fmt.Sprintf(", entries stored with a relative error of %.2g", r.Relative)
	}
	return text
}

// allowances lists the roundings that the file may have, from the least. A file
// is judged under the first that leaves no violation: a pass within less is a
// pass within more, so only a violation needs the worst case.
func allowances(s store.Survey, o Options) []Rounding {
	worst := Rounding{Absolute: max(s.Absolute, Float64/2), Precision: Float64}
	list := []Rounding{{Precision: Float64}, worst}
	if o.Rounding > 0 {
		worst.Absolute = o.Rounding
		list = []Rounding{worst}
	}
	if worst.Relative = max(o.Precision, 2*s.Narrow); worst.Relative == 0 {
		return list
	}
	if o.Precision == Float64 {
		if !s.Declared && worst.Absolute < 1e-10 {
			worst.Relative = 0
		}
		return []Rounding{worst}
	}
	if s.Declared {
		list = nil
	}
	// A float32 that is printed short is rounded twice. The worst case of its
	// arithmetic is far above the usual, so there are stages on the way.
	top := cmp.Or(o.Precision, 2*s.Narrow)
	for _, worst.Precision = range []float64{Float64, max(top/64, Float64), max(top/8, Float64), top} {
		list = append(list, worst)
	}
	return list
}

// seatErrors is what a Rounding means for one player, in its regularizer's norm.
type seatErrors struct {
	iterate float64 // of one that is read
	start   float64 // the most that the error of x⁰ becomes in a rebuilt x̂
	// A program that keeps sums of utilities rounds its logits at step t by t·logits.
	logits float64
}

// rebuilt returns the error that the start and the logits leave in x̂ by step t.
func (e *seatErrors) rebuilt(t float64) float64 { return e.start + t*t*e.logits/2 }

func (r Rounding) errors(g *game.Game, seat core.Seat, start []float64) (e seatErrors) {
	norm := seat.Regularizer.Norm()
	radius := seat.Set.Radius(norm)
	e.iterate = r.Absolute*norm.Of(slices.Repeat([]float64{1}, seat.Set.Dim)) + r.Relative*radius
	e.start = seat.Regularizer.Smoothness() * e.iterate
	if math.IsInf(seat.Regularizer.Smoothness(), 1) {
		// Entropy keeps each probability's relative error, however large it grows.
		relative := r.Relative + r.Absolute/max(slices.Min(start)-r.Absolute, r.Absolute, math.SmallestNonzeroFloat64)
		e.start = min(4*relative*radius*radius, 2*radius)
		e.logits = r.Precision * seat.Eta * g.Largest(seat.Player) * radius
	}
	return e
}

// options returns the verifier's options for a file with this first row.
func (r Rounding) options(setup core.Setup, first *store.Row, claims []verify.Claim) verify.Options {
	o := verify.Options{Claims: claims, Precision: r.Precision}
	if r.Absolute == 0 && r.Relative == 0 {
		return o
	}
	var errs [2]seatErrors
	for _, p := range game.Players {
		errs[p] = r.errors(setup.Game, setup.Seats[p], first.Played(p))
	}
	o.InputError = func(p game.Player, t int64) (played, secondary float64) {
		played = errs[p].iterate + float64(t)*errs[p].logits
		if len(first.Secondary(p)) == 0 {
			return played, errs[p].rebuilt(float64(t))
		}
		return played, played
	}
	return o
}
