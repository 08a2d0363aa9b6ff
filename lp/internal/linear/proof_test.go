package linear_test

import (
	"math/big"
	"strings"
	"testing"

	"github.com/omd/omd/lp/internal/linear"
)

// small maximizes 3a + 2b subject to a + b ≤ limit and a − b = 1, with b free.
// At the limit 5 the optimum is 13, at (3, 2), with the multipliers (5/2, 1/2).
func small(limit int64) *linear.Program {
	one := big.NewInt(1)
	return &linear.Program{
		Unit: one,
		Rows: []linear.Row{
			{Name: linear.Name{Word: "sum"}, Limit: big.NewRat(limit, 1), Unit: one},
			{Name: linear.Name{Word: "lead"}, Limit: big.NewRat(1, 1), Unit: one, Equal: true},
		},
		Cols: []linear.Column{
			{Name: linear.Name{Word: "a"}, Cost: big.NewInt(3), Size: 3, Entries: []linear.Entry{{0, one}, {1, one}}},
			{Name: linear.Name{Word: "b"}, Cost: big.NewInt(2), Size: 2, Free: true, Entries: []linear.Entry{{0, one}, {1, big.NewInt(-1)}}},
		},
	}
}

func halves(a, b int64) linear.Vector {
	return linear.FromRats([]*big.Rat{big.NewRat(a, 2), big.NewRat(b, 2)})
}

func TestCheckAcceptsOnlyAProof(t *testing.T) {
	if value, err := small(5).Check(linear.Proof{Primal: halves(6, 4), Dual: halves(5, 1)}); err != nil || value.RatString() != "13" {
		t.Errorf("got %v, %v", value, err)
	}
	for want, proof := range map[string]linear.Proof{
		"a is negative":     {halves(-2, -4), halves(5, 1)},
		"sum is broken":     {halves(7, 5), halves(5, 1)},
		"lead is broken":    {halves(4, 4), halves(5, 1)},
		"sum is negative":   {halves(6, 4), halves(-1, 7)},
		"variable a would":  {halves(6, 4), halves(4, 0)},
		"variable b would":  {halves(6, 4), halves(6, 0)},
		"dual value differ": {halves(4, 2), halves(5, 1)},
	} {
		if _, err := small(5).Check(proof); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCheckInfeasible(t *testing.T) {
	if err := small(-2).CheckInfeasible(halves(1, 1)); err != nil {
		t.Error(err)
	}
	if small(-1).CheckInfeasible(halves(1, 1)) == nil || small(-2).CheckInfeasible(halves(1, 0)) == nil {
		t.Error("a false contradiction passed")
	}
}

func TestAnyMultipliersBoundTheOptimum(t *testing.T) {
	for a := int64(-4); a < 10; a++ {
		for b := int64(-4); b < 10; b++ {
			order := small(5).UpperBound(halves(a, b)).Cmp(big.NewRat(13, 1))
			if order < 0 || a == 5 && b == 1 && order != 0 {
				t.Errorf("(%d/2, %d/2) gives %v", a, b, small(5).UpperBound(halves(a, b)))
			}
		}
	}
}
