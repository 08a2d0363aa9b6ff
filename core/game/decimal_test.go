package game_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/omd/omd/core/game"
)

// checkDecimal holds ParseNumber to strconv for the float and to big.Rat for the
// exact value, which may differ only for a float64 printed as numpy.savetxt does.
func checkDecimal(t *testing.T, text string) {
	t.Helper()
	n, err := game.ParseNumber(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	nearest, _ := strconv.ParseFloat(text, 64)
	exact, _ := new(big.Rat).SetString(text)
	// On a tie, either neighbour is a rounding.
	halfUnit, _ := new(big.Rat).SetString("5e" + strconv.Itoa(int(math.Floor(math.Log10(max(math.Abs(nearest), 1e-99))))-19))
	off := new(big.Rat).Sub(exact, new(big.Rat).SetFloat64(nearest))
	if text == strconv.FormatFloat(nearest, 'e', 18, 64) || n.IsFloat() && len(text) >= 24 && nearest != 0 && off.Abs(off).Cmp(halfUnit) == 0 {
		exact = game.Float(nearest).Rat()
	}
	if n.Float() != nearest || n.Rat().Cmp(exact) != 0 {
		t.Fatalf("%s is %v and %v, want %v and %v", text, n.Float(), n.Rat(), nearest, exact)
	}
}

func TestDecimalsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cases := 10_000
	if testing.Short() {
		cases = 1000
	}
	for range cases {
		v := random.NormFloat64() * math.Pow10(random.IntN(60)-30)
		for _, format := range []string{"%v", "%.18e", "%.17g", "%.15g", "%.20e", "%.6f"} {
			checkDecimal(t, fmt.Sprintf(format, v))
		}
		if n, _ := game.ParseNumber(fmt.Sprint(v)); n != game.Float(v) {
			t.Fatalf("the shortest decimal of %v kept its text", v)
		}
		checkDecimal(t, fmt.Sprintf("%de%d", random.Uint64()>>random.IntN(64), random.IntN(60)-35))
		checkDecimal(t, fmt.Sprintf("%d.%018de%+03d", 1+random.IntN(9), random.Int64N(1e18), random.IntN(40)-20))
		// Halfway between two floats, and next to it.
		checkDecimal(t, fmt.Sprintf("%d.%s", 1<<52+random.Int64N(1<<52), []string{"5", "499", "501"}[random.IntN(3)]))
	}
}

func TestRowsAndColumnsFillAsSingleCellsDo(t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {3, 40}, {37, 5}, {33, 17}} {
		n, m := shape[0], shape[1]
		rows, columns := make([]float64, n*m), make([]float64, n*m)
		for k := range rows {
			rows[k], columns[k%m*n+k/m] = float64(k), float64(k)
		}
		for _, byRows := range game.Players {
			b, _ := game.NewBuilder(n, m)
			b.SetRows(byRows, n/2, rows[n/2*m:])
			b.SetRows(byRows, 0, rows[:n/2*m])
			b.SetColumns(byRows.Other(), m/2, columns[m/2*n:])
			b.SetColumns(byRows.Other(), 0, columns[:m/2*n])
			g, err := b.Game()
			if err != nil {
				t.Fatal(err)
			}
			for c := range g.Cells() {
				if want := float64(c.Row*m + c.Col); c.Payoff != [2]float64{want, want} {
					t.Fatalf("%d×%d: %+v, want %v", n, m, c, want)
				}
			}
		}
	}
}
