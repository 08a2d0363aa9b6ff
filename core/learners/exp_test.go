package learners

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
		if got, want := exp(x), math.Exp(x); !(math.Abs(got-want) <= 4*(math.Nextafter(want, 2)-want)) {
			t.Fatalf("exp(%v) = %v, want %v", x, got, want)
		}
	}
	if exp(0) != 1 || exp(math.Inf(-1)) != 0 || exp(-1e300) != 0 || exp(underflow) < 0x1p-1022 || !math.IsNaN(exp(math.NaN())) {
		t.Error("wrong at an end of the range")
	}
}
