package core

// window is how many steps are summed plainly before the sum joins a
// compensated total. Windows end at multiples of it, however a run is staged.
// So an average is off by at most about window·2⁻⁵³ times its terms' size, at
// any horizon.
const window = 1024

// compensated is a vector of sums, each with the rounding error that it lost.
type compensated []struct{ sum, lost float64 }

func (c compensated) add(terms []float64) {
	for i := range c {
		old, term := c[i].sum, terms[i]
		c[i].sum = old + term
		taken := c[i].sum - old
		c[i].lost += (old - (c[i].sum - taken)) + (term - taken)
	}
}

// mean returns entry i of (c + pending)/count. A nil c is all zero.
func (c compensated) mean(pending []float64, i int, count int64) float64 {
	total := pending[i]
	if c != nil {
		total = c[i].sum + (c[i].lost + total)
	}
	return total / float64(count)
}
