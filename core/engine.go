package core

import (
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
