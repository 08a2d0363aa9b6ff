package game

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// MaxDigits is the length limit of a written number.
const MaxDigits = 10_000

// Number is a payoff or a probability, kept exactly as it was given: 1/3 stays
// 1/3. A float64 stands for its shortest decimal, so 0.1 is 1/10 whether it
// comes from Go, from text or from NumPy. The zero value is 0.
type Number struct {
	value float64
	text  string // only when the shortest decimal of value may be another number
}

// Float returns the number that v's shortest decimal spells.
func Float(v float64) Number { return Number{value: v} }

// Ratio returns a/b. It panics if b is zero.
func Ratio(a, b int64) Number { return Exact(big.NewRat(a, b)) }

// Exact returns the number r.
func Exact(r *big.Rat) Number {
	value, exact := r.Float64()
	if exact && r.IsInt() && math.Abs(value) < 1e15 {
		return Number{value: value}
	}
	return Number{value, r.RatString()}
}

// ParseNumber reads a decimal (-7, .5, 5., +1.5E-2) or a fraction of integers
// (2/3). Leading zeros never mean octal.
func ParseNumber(s string) (Number, error) {
	if len(s) > MaxDigits {
		return Number{}, fmt.Errorf("a number of %d characters is past the limit of %d", len(s), MaxDigits)
	}
	if top, bottom, isFraction := strings.Cut(s, "/"); isFraction {
		return parseFraction(s, top, bottom)
	}
	digits, decimal := significantDigits(s)
	value, err := strconv.ParseFloat(s, 64)
	switch {
	case !decimal && err == nil && (math.IsNaN(value) || math.IsInf(value, 0)):
		return Number{}, fmt.Errorf("%q is not a finite number", s)
	case !decimal || err != nil && !math.IsInf(value, 0):
		return Number{}, fmt.Errorf("%.40q is not a number", s)
	case err != nil || value == 0 && digits > 0:
		return Number{}, fmt.Errorf("%.40s is outside the range of float64", s)
	case digits == 0 || digits <= 15 && math.Abs(value) > 1e-300:
		// Up to 15 digits survive the round trip through a normal float64.
		return Number{value: value}, nil
	}
	return Number{value, s}, nil
}

// significantDigits counts the mantissa's digits between its first and last
// that are not zero, and reports whether s has only a decimal's characters.
func significantDigits(s string) (count int, decimal bool) {
	seen, inExponent := 0, false
	for i := range len(s) {
		switch c := s[i]; {
		case c == 'e' || c == 'E':
			inExponent = true
		case c == '.' || c == '-' || c == '+':
		case c < '0' || c > '9':
			return 0, false
		case inExponent:
		case c != '0':
			seen++
			count = seen
		case seen > 0:
			seen++
		}
	}
	return count, true
}

func parseFraction(s, top, bottom string) (Number, error) {
	a, okTop := new(big.Int).SetString(top, 10)
	b, okBottom := new(big.Int).SetString(bottom, 10)
	switch {
	case !okTop || !okBottom || bottom[0] == '-' || bottom[0] == '+':
		return Number{}, fmt.Errorf("%.40q is not a fraction of an integer and a positive integer", s)
	case b.Sign() == 0:
		return Number{}, fmt.Errorf("%.40s divides by zero", s)
	}
	n := Exact(new(big.Rat).SetFrac(a, b))
	if math.IsInf(n.value, 0) || n.value == 0 && a.Sign() != 0 {
		return Number{}, fmt.Errorf("%.40s is outside the range of float64", s)
	}
	return n, nil
}

// Float returns the nearest float64.
func (n Number) Float() float64 { return n.value }

// Rat returns the exact value, newly allocated, or nil for NaN or an infinity.
func (n Number) Rat() *big.Rat {
	if whole := int64(n.value); n.text == "" && math.Abs(n.value) < 1e15 && float64(whole) == n.value {
		return new(big.Rat).SetInt64(whole)
	}
	r, _ := new(big.Rat).SetString(n.String())
	return r
}

// Neg returns −n.
func (n Number) Neg() Number {
	text, negative := strings.CutPrefix(n.text, "-")
	if !negative && text != "" {
		text = "-" + strings.TrimPrefix(text, "+")
	}
	return Number{0 - n.value, text}
}

// String spells the number so that ParseNumber gives it back exactly.
func (n Number) String() string {
	switch size := math.Abs(n.value); {
	case n.text != "":
		return n.text
	case size == 0:
		return "0"
	case size >= 1e-6 && size < 1e21:
		return strconv.FormatFloat(n.value, 'f', -1, 64)
	}
	return strconv.FormatFloat(n.value, 'e', -1, 64)
}
