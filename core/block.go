package core

// Observer watches a run. The block is the run's, and valid only until Observe
// returns. An error stops the run.
type Observer interface {
	Observe(*Block) error
}

// ObserverFunc makes a function an Observer.
type ObserverFunc func(*Block) error

// Observe implements Observer.
func (f ObserverFunc) Observe(b *Block) error { return f(b) }

// Block is a stretch of a run. Row k of each series is step Before+k. Rows 1 to
// Steps are new; row 0 repeats the last step of the block before, or the start.
type Block struct {
	Before int64
	Steps  int
	// Each is indexed by player. Secondary is empty, with a Dim of 0, unless the
	// learner is a MirrorLearner.
	Played, Secondary, Utility [2]Series
}

// Series is a vector for each step, stored by rows.
type Series struct {
	Dim  int
	Data []float64
}

// Row returns the vector in row k.
func (s *Series) Row(k int) []float64 { return s.Data[k*s.Dim : (k+1)*s.Dim : (k+1)*s.Dim] }

// blockFloats sizes a block to stay in the second-level cache.
const blockFloats = 1 << 15

// NewBlock returns a block for strategies of these lengths, and the most steps
// that it holds.
func NewBlock(dims [2]int, secondary [2]bool) (b *Block, capacity int) {
	capacity = min(window, max(1, blockFloats/(3*(dims[0]+dims[1]))))
	series := func(dim int) Series { return Series{dim, make([]float64, (capacity+1)*dim)} }
	b = new(Block)
	for p, dim := range dims {
		b.Played[p], b.Utility[p] = series(dim), series(dim)
		if secondary[p] {
			b.Secondary[p] = series(dim)
		}
	}
	return b, capacity
}
