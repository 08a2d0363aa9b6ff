package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestExp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1_000_000 {
		x := underflow * math.Pow(random.Float64(), 8)
		// math.Exp may be two units off as well.
		if got, want := Exp(x), math.Exp(x); !(math.Abs(got-want) <= 4*(math.Nextafter(want, 2)-want)) {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
		}
	}
	if Exp(0) != 1 || Exp(math.Inf(-1)) != 0 || Exp(-1e300) != 0 || Exp(underflow) < 0x1p-1022 || !math.IsNaN(Exp(math.NaN())) {
		t.Error("wrong at an end of the range")
	}
}
