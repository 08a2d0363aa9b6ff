package polytope

import (
	"math"
	"math/big"

	"github.com/omd/omd/lp/internal/linear"
)

// ball is a number known to lie within radius of mid. After an overflow it holds
// an infinity or a NaN, and decides no sign.
type ball struct{ mid, radius float64 }

const (
	roundoff  = 0x1p-52     // twice the relative error of one operation
	inflation = 1 + 0x1p-48 // covers the rounding of a radius itself
	underflow = 0x1p-500    // covers any underflow, and its square is still normal
)

func quotient(a, b *big.Int) ball {
	mid := linear.Quotient(a, b)
	return ball{mid, 8*roundoff*math.Abs(mid) + underflow}
}

func (a ball) neg() ball { return ball{-a.mid, a.radius} }

func (a ball) times(b ball) ball {
	mid := a.mid * b.mid
	return ball{mid, ((math.Abs(a.mid)+a.radius)*b.radius+a.radius*math.Abs(b.mid)+roundoff*math.Abs(mid))*inflation + underflow}
}

func (a ball) minus(b ball) ball {
	mid := a.mid - b.mid
	return ball{mid, (a.radius + b.radius + roundoff*math.Abs(mid)) * inflation}
}

func (a ball) inverse() ball {
	size := math.Abs(a.mid)
	if !(size > a.radius) {
		return ball{0, math.Inf(1)}
	}
	return ball{1 / a.mid, (a.radius/(size-a.radius)+roundoff)/size*inflation + underflow}
}

// sign returns the number's sign, or 0 if the ball leaves it open.
func (a ball) sign() int {
	switch {
	case a.mid > a.radius:
		return 1
	case -a.mid > a.radius:
		return -1
	}
	return 0
}
