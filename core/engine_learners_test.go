package core_test

import (
	"math"
	"testing"

	"github.com/omd/omd/core"
	"github.com/omd/omd/core/game"
)

func TestALargeTreeGivesTheSameBitsOnTwoCores(t *testing.T) {
	g := openGame(t, "liars-dice:faces=6")
	c := core.Config{Eta: 3, TrackLeastGap: true}
	shared := play(t, g, c, 20)
	c.Threads = 1
	requireSameBits(t, shared, play(t, g, c, 20))
}

func TestLeastGapOnATree(t *testing.T) {
	g, least := openGame(t, "sheriff"), math.Inf(1)
	r := play(t, g, core.Config{TrackLeastGap: true}, 100, core.ObserverFunc(func(b *core.Block) error {
		for k := 1; k <= b.Steps; k++ {
			least = min(least, g.Evaluate(b.Played[game.X].Row(k), b.Played[game.Y].Row(k)).Gap())
		}
		return nil
	}))
	if math.Abs(r.LeastNashGap-least) > 1e-14 || r.LeastNashGap == r.NashGap {
		t.Errorf("the least gap is %g, want %g, below the last, %g", r.LeastNashGap, least, r.NashGap)
	}
}
