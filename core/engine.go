package core

import (
	"runtime"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/internal/kernel"
)

// engine plays steps of one game, or of one game in each lane.
type engine interface {
	Advance(steps int)
	// State returns a player's vectors, valid until the next Advance.
	State(p game.Player) *kernel.State
	// LeastGap returns the least Nash gap so far, if it is tracked.
	LeastGap(lane int) float64
}

// driveAlone puts one game on the engine of its path.
func driveAlone(s *Setup, c Config) (*driver, error) {
	switch {
	case s.path.lanes:
		return driveLanes(s.path.isa, []kernel.Seating{s.seating()}, newLanes), nil
	case s.Algorithm.IsOGD() && !s.Game.IsTree():
		threads := runtime.GOMAXPROCS(0)
		if c.Threads > 0 {
			threads = min(threads, c.Threads)
		}
		return newDriver(s.path.isa.NewWide(s.seating(), threads), 1, s.Game), nil
	}
	engine, err := newLearnerEngine(*s, c)
	if err != nil {
		return nil, err
	}
	return newDriver(engine, 1, s.Game), nil
}

// driveLanes puts up to a vector's width of games on one engine, which it takes
// from spare unless the game is better alone.
func driveLanes(isa kernel.ISA, games []kernel.Seating, spare func() *kernel.Lanes) *driver {
	if n, m := games[0].Game.Dims(); len(games) == 1 && max(n, m) <= kernel.MaxPairActions {
		return newDriver(isa.NewPair(&games[0]), kernel.PairLanes, games[0].Game)
	}
	lanes := spare()
	lanes.Reset(isa, games)
	return newDriver(lanes, isa.Width(), games[0].Game)
}

func newLanes() *kernel.Lanes { return new(kernel.Lanes) }

func (s *Setup) seating() kernel.Seating {
	x, y := &s.Seats[game.X], &s.Seats[game.Y]
	return kernel.Seating{Game: s.Game, Eta: [2]float64{x.Eta, y.Eta}, Start: [2][]float64{x.Start, y.Start}}
}
