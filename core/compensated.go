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

// mean returns (c + pending)/count. A nil c is all zero.
func (c compensated) mean(pending []float64, count int64) []float64 {
	mean := make([]float64, len(pending))
	for i, v := range pending {
		if c != nil {
			v = c[i].sum + (c[i].lost + v)
		}
		mean[i] = v / float64(count)
	}
	return mean
}
