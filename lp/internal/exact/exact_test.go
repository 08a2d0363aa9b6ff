package exact

import (
	"errors"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/omd/omd/lp/internal/linear"
)

func TestSystemWhoseDeterminantIsAMultipleOfThePrimes(t *testing.T) {
	product := new(big.Int).Mul(firstPrime.big(), firstPrime.next().big())
	z, err := SolveSystem(t.Context(), [][]linear.Entry{{{Row: 0, Coef: product}}}, []big.Int{*big.NewInt(-3)})
	if err != nil || z.Rat(0).Cmp(linear.Fraction(big.NewInt(-3), product)) != 0 {
		t.Errorf("got %v, %v", z, err)
	}
}

// programs draws small programs, rich in ties, that may be infeasible or unbounded.
func programs(t *rapid.T) *linear.Program {
	p := &linear.Program{Unit: one}
	shift := rapid.SampledFrom([]uint{0, 0, 0, 30, 200})
	coef := func() *big.Int {
		v := big.NewInt(rapid.Int64Range(-2, 3).Draw(t, "coef"))
		return v.Lsh(v, shift.Draw(t, "shift"))
	}
	for range rapid.IntRange(1, 6).Draw(t, "rows") {
		p.AddRow(linear.Row{Equal: rapid.IntRange(0, 4).Draw(t, "equal") == 4, Limit: linear.Fraction(coef(), big.NewInt(3)), Unit: one})
	}
	for range rapid.IntRange(1, 6).Draw(t, "cols") {
		c := linear.Column{Cost: coef(), Free: rapid.IntRange(0, 4).Draw(t, "free") == 4}
		for i := range p.Rows {
			c.Set(i, coef())
		}
		p.AddColumn(c)
	}
	return p
}

// Solve checks its own proofs, so what remains is that it always ends with one.
func TestEveryStartGivesTheSameOutcome(t *testing.T) {
	outcomes := map[error]int{}
	rapid.Check(t, func(t *rapid.T) {
		p := programs(t)
		want, _, wantErr := New(p, linear.Basis{}).Solve(t.Context())
		if wantErr != nil && !errors.Is(wantErr, ErrInfeasible) && !errors.Is(wantErr, ErrUnbounded) {
			t.Fatal(wantErr)
		}
		outcomes[wantErr]++
		subset := func(count int) []int {
			return rapid.SliceOfDistinct(rapid.IntRange(0, count-1), rapid.ID).Draw(t, "start")
		}
		for range 5 {
			got, _, err := New(p, linear.Basis{Rows: subset(len(p.Rows)), Cols: subset(len(p.Cols))}).Solve(t.Context())
			if !errors.Is(err, wantErr) || err == nil && got.Cmp(want) != 0 {
				t.Fatalf("got %v, %v; from the slack basis %v, %v", got, err, want, wantErr)
			}
		}
	})
	t.Log(outcomes)
}

// Beale's program makes the textbook rule cycle. The noise is bypassed here, so
// that Bland's rule must end it.
func TestBealesProgramEnds(t *testing.T) {
	p := &linear.Program{Unit: big.NewInt(100)}
	for _, limit := range []int64{0, 0, 1} {
		p.AddRow(linear.Row{Limit: big.NewRat(limit, 1), Unit: big.NewInt(100)})
	}
	for _, column := range [][4]int64{{75, 25, 50, 0}, {-15000, -6000, -9000, 0}, {2, -4, -2, 100}, {-600, 900, 300, 0}} {
		c := linear.Column{Cost: big.NewInt(column[0])}
		for i, v := range column[1:] {
			c.Set(i, big.NewInt(v))
		}
		p.AddColumn(c)
	}
	s := New(p, linear.Basis{})
	if err := s.primal(t.Context(), p.Limits().Num); err != nil {
		t.Fatal(err)
	}
	pivots := s.Pivots
	if value, _, err := s.Solve(t.Context()); err != nil || value.RatString() != "1/20" || s.Pivots != pivots {
		t.Errorf("got %v, %v", value, err)
	}
}
