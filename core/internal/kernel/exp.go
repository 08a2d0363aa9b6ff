package kernel

import "math"

// The entropies spend most of a step on exponentials, and math.Exp is much
// slower than this table method: exp(x) = 2^(k/64)·exp(r), with r so small
// that five terms of its series suffice.
const (
	tableBits = 6
	tableStep = math.Ln2 / (1 << tableBits)
	// stepHigh is tableStep's leading bits, whose product with any k is exact.
	stepHigh = 0x1.62e42feep-7
	stepLow  = tableStep - stepHigh
	// Adding rounder leaves the nearest integer in a float's last bits.
	rounder = 0x1.8p52
	// underflow is where exp(x) is about to be subnormal, and slow to multiply.
	underflow = -708
)

var powersOfTwo = func() (table [1 << tableBits]uint64) {
	for k := range table {
		table[k] = math.Float64bits(math.Exp2(float64(k) / (1 << tableBits)))
	}
	return table
}()

// Exp returns e^x for x ≤ 0, to about a unit in the last place.
func Exp(x float64) float64 {
	if x < underflow {
		return 0
	}
	rounded := x*(1/tableStep) + rounder
	k, whole := math.Float64bits(rounded), rounded-rounder
	r := x - whole*stepHigh - whole*stepLow
	power := math.Float64frombits(powersOfTwo[k%(1<<tableBits)] + k>>tableBits<<52)
	square := r * r
	return power + power*(r+square*(1./2+r*(1./6)+square*(1./24+r*(1./120))))
}
