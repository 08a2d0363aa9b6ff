package polytope

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestBallsHoldTheExactEntries(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := make([][]big.Int, 4)
		for r := range rows {
			rows[r] = make([]big.Int, 4)
			for c := range rows[r] {
				// Entries that nearly cancel, and some past the range of float64.
				v := rows[r][c].Lsh(big.NewInt(rapid.Int64Range(1, 3).Draw(t, "high")), rapid.SampledFrom([]uint{0, 40, 55, 600, 1100}).Draw(t, "shift"))
				v.Add(v, big.NewInt(rapid.Int64Range(0, 3).Draw(t, "low")))
			}
		}
		rough, sharp := origin(rows), origin(rows)
		for range 12 {
			c := rapid.IntRange(0, 3).Draw(t, "column")
			r, next := sharp.leaving(c), blank(4, 4)
			rough.pivotInto(next, r, c)
			rough, sharp = next, sharp.pivot(r, c)
			for k, b := range rough.balls {
				if !(b.radius < math.Inf(1)) {
					continue
				}
				off := new(big.Rat).SetFrac(&sharp.entries[k], &sharp.det)
				if off.Abs(off.Sub(off, new(big.Rat).SetFloat64(b.mid))).Cmp(new(big.Rat).SetFloat64(b.radius)) > 0 {
					t.Fatalf("entry %d is %s from %+v", k, off.FloatString(30), b)
				}
			}
		}
	})
}

func TestMostBasesIsMcMullensBound(t *testing.T) {
	// Polygons of 5 sides, and 3-polytopes with 5 facets; then cyclic 4-polytopes.
	if small, large := MostBases(2, 3), MostBases(4, 4); math.Round(small) != 5+6 || math.Round(large) != 20+20 {
		t.Errorf("got %v and %v", small, large)
	}
}
