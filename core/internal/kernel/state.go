package kernel

// State is one player's vectors after a step. When games share them, one to a
// lane, coordinate i of a lane is at i·lanes + lane. Vectors may be padded.
type State struct {
	Played, Secondary, Utility []float64
	// Sums holds, over the steps since its reader last cleared it, the sum of
	// Played, then that of Utility, then that of their inner product.
	Sums []float64
}
