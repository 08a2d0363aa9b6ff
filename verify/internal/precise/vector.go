package precise

import "math/big"

// vector is a list of numbers of one precision.
type vector []big.Float

// arithmetic does the operations on vectors at one precision. A number that it
// returns is valid until its next call.
type arithmetic struct {
	bits             uint
	term, total, tmp big.Float
}

func newArithmetic(bits uint) *arithmetic {
	a := &arithmetic{bits: bits}
	a.term.SetPrec(bits)
	a.total.SetPrec(bits)
	a.tmp.SetPrec(bits)
	return a
}

func (a *arithmetic) vector(n int) vector {
	v := make(vector, n)
	for i := range v {
		v[i].SetPrec(a.bits)
	}
	return v
}

func (v vector) set(values []float64) {
	for i := range v {
		v[i].SetFloat64(values[i])
	}
}

func (v vector) copyFrom(w vector) {
	for i := range v {
		v[i].Set(&w[i])
	}
}

func (v vector) largest() *big.Float {
	top := &v[0]
	for i := range v {
		if v[i].Cmp(top) > 0 {
			top = &v[i]
		}
	}
	return top
}

func rounded(x *big.Float) float64 {
	v, _ := x.Float64()
	return v
}

// add adds x to sum. math/big allocates when a result is also an operand.
func (a *arithmetic) add(sum, x *big.Float) { sum.Set(a.tmp.Add(sum, x)) }

// minus returns x − y, rounded to float64 only then.
func (a *arithmetic) minus(x, y *big.Float) float64 { return rounded(a.tmp.Sub(x, y)) }

func (a *arithmetic) dot(v, w vector) *big.Float {
	a.total.SetInt64(0)
	for i := range v {
		if v[i].Sign() != 0 && w[i].Sign() != 0 {
			a.add(&a.total, a.term.Mul(&v[i], &w[i]))
		}
	}
	return &a.total
}

func (a *arithmetic) squaredDistance(v, w vector) *big.Float {
	a.total.SetInt64(0)
	for i := range v {
		a.tmp.Sub(&v[i], &w[i])
		a.add(&a.total, a.term.Mul(&a.tmp, &a.tmp))
	}
	return &a.total
}

// shift writes centre + eta·u to dst.
func (a *arithmetic) shift(dst, centre, u vector, eta *big.Float) {
	for i := range dst {
		dst[i].Add(&centre[i], a.term.Mul(eta, &u[i]))
	}
}

// project writes to dst the point of the simplex that is nearest to v. The level
// by which the support is lowered only rises as entries below it are dropped.
func (a *arithmetic) project(dst, v vector) {
	level := a.term.SetInf(true)
	for size := len(v) + 1; ; {
		count := 0
		a.total.SetInt64(-1)
		for i := range v {
			if v[i].Cmp(level) > 0 {
				a.add(&a.total, &v[i])
				count++
			}
		}
		if count >= size || count == 0 {
			break
		}
		size = count
		level.Quo(&a.total, a.tmp.SetInt64(int64(count)))
	}
	for i := range v {
		if dst[i].Sub(&v[i], level).Sign() < 0 {
			dst[i].SetInt64(0)
		}
	}
}
