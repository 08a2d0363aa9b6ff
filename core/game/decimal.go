package game

import (
	"math"
	"math/bits"
	"strconv"
)

// maxMantissa is the most decimal digits that always fit a uint64.
const maxMantissa = 19

// decimal is ±mantissa × 10^exponent. With more than maxMantissa digits, not
// counting leading zeros, only digits has meaning.
type decimal struct {
	mantissa         uint64
	digits, exponent int
	negative         bool
}

// scanDecimal reports whether s is a decimal. Reading large games spends most
// of its time here.
func scanDecimal(s string) (d decimal, ok bool) {
	s, d.negative = cutSign(s)
	i, point := 0, -1
	for ; i < len(s); i++ {
		if digit := s[i] - '0'; digit <= 9 {
			d.mantissa = d.mantissa*10 + uint64(digit)
			if d.digits > 0 || digit != 0 {
				d.digits++
			}
		} else if s[i] == '.' && point < 0 {
			point = i
		} else {
			break
		}
	}
	if i == 0 || i == 1 && point == 0 {
		return d, false
	}
	if point >= 0 {
		d.exponent = point + 1 - i
	}
	if i == len(s) {
		return d, true
	}
	tail, negative := cutSign(s[i+1:])
	power := 0
	for k := range len(tail) {
		if tail[k]-'0' > 9 {
			return d, false
		}
		power = min(power*10+int(tail[k]-'0'), 100*MaxDigits)
	}
	if negative {
		power = -power
	}
	d.exponent += power
	return d, tail != "" && (s[i] == 'e' || s[i] == 'E')
}

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// short returns the nearest float64 when one operation on two exact floats
// gives it. Such a decimal, of up to 15 digits, is that float's shortest.
func (d decimal) short() (value float64, ok bool) {
	switch value = float64(int64(d.mantissa)); {
	case d.digits == 0:
		return 0, true
	case d.digits > 15 || d.exponent < -22 || d.exponent > 22:
		return 0, false
	case d.exponent < 0:
		value /= math.Pow10(-d.exponent)
	default:
		value *= math.Pow10(d.exponent)
	}
	if d.negative {
		value = -value
	}
	return value, true
}

// long returns the nearest float64 when one division of integers gives it, as
// it does for floats of ordinary size that were printed in full.
func (d decimal) long() (value float64, ok bool) {
	k := -d.exponent
	if d.digits > maxMantissa || k < 0 || k >= len(powersOfFive) {
		return 0, false
	}
	// d is mantissa / 5ᵏ / 2ᵏ. Scale both so that the quotient has 62 or 63 bits.
	up, down := bits.LeadingZeros64(d.mantissa), bits.LeadingZeros64(powersOfFive[k])
	top := d.mantissa << up
	quotient, rest := bits.Div64(top>>2, top<<62, powersOfFive[k]<<down)
	// A last bit for the remainder makes the conversion round as the whole would.
	value = float64(int64(quotient|min(rest, 1))) * math.Float64frombits(uint64(1023+down-up-62-k)<<52)
	if d.negative {
		value = -value
	}
	return value, true
}

// isShortestOf reports whether d is the shortest decimal of value, its nearest float64.
func (d decimal) isShortestOf(value float64) bool { return d.isPrinted(value, -1) }

func (d decimal) isPrinted(value float64, precision int) bool {
	var buffer [32]byte
	printed, _ := scanDecimal(string(strconv.AppendFloat(buffer[:0], value, 'e', precision, 64)))
	return d.digits <= maxMantissa && d.trimmed() == printed.trimmed()
}

func (d decimal) trimmed() decimal {
	for d.digits > 1 && d.mantissa%10 == 0 {
		d.mantissa, d.digits, d.exponent = d.mantissa/10, d.digits-1, d.exponent+1
	}
	return d
}

// isSavetxtLayout reports whether the decimal s has the shape of C's %.18e.
func isSavetxtLayout(s string) bool {
	s, _ = cutSign(s)
	return len(s) >= 24 && s[0] != '0' && s[1] == '.' && s[20] == 'e'
}

var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for k := 1; k < len(powers); k++ {
		powers[k] = 5 * powers[k-1]
	}
	return powers
}()

// isRoundingOf reports whether d, of maxMantissa digits, is value to that many.
func (d decimal) isRoundingOf(value float64) bool {
	// |value| × 10ᵏ is whole × 5ᵏ / 2^shift. Printing 19 digits is far slower.
	fraction, power := math.Frexp(math.Abs(value))
	whole, k := uint64(int64(fraction*(1<<53))), -d.exponent
	shift := 53 - power - k
	if k < 0 || k >= len(powersOfFive) || shift < 1 || shift > 63 {
		return d.isPrinted(value, maxMantissa-1)
	}
	high, low := bits.Mul64(whole, powersOfFive[k])
	floor, rest, half := high<<(64-shift)|low>>shift, low&(1<<shift-1), uint64(1)<<(shift-1)
	return d.mantissa == floor && rest <= half || d.mantissa == floor+1 && rest >= half
}
