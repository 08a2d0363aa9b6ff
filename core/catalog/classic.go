package catalog

import (
	"context"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/internal/spec"
)

// Example returns the paper's 3×3 game. Its only Nash equilibrium has welfare
// 7/12, and its strongest CCE has strength 5/24.
func Example() *game.Game {
	return square("The example of Anagnostides, Farina, Panageas and Sandholm", nil,
		[]float64{1, 0, 0, -1, 1, 0, 0, 0, 1},
		[]float64{0, 1, 0, 0, 0, 1, 1, 0, 0})
}

// Shapley returns Shapley's game: A is the identity, and B is A shifted by one
// column.
func Shapley() *game.Game {
	return square("Shapley's game", nil,
		[]float64{1, 0, 0, 0, 1, 0, 0, 0, 1},
		[]float64{0, 1, 0, 0, 0, 1, 1, 0, 0})
}

// MatchingPennies returns the game in which X wins 1 from Y if their coins
// match, and otherwise loses 1.
func MatchingPennies() *game.Game {
	return square("Matching pennies", []string{"heads", "tails"},
		[]float64{1, -1, -1, 1},
		[]float64{-1, 1, 1, -1})
}

// RockPaperScissors returns the game in which the winner takes 1.
func RockPaperScissors() *game.Game {
	return square("Rock-paper-scissors", []string{"rock", "paper", "scissors"},
		[]float64{0, -1, 1, 1, 0, -1, -1, 1, 0},
		[]float64{0, 1, -1, -1, 0, 1, 1, -1, 0})
}

// Chicken returns the symmetric game with A = [6 2; 7 0].
func Chicken() *game.Game {
	return square("Chicken", []string{"swerve", "dare"},
		[]float64{6, 2, 7, 0},
		[]float64{6, 7, 2, 0})
}

// PrisonersDilemma returns the symmetric game with A = [3 0; 5 1].
func PrisonersDilemma() *game.Game {
	return square("Prisoner's dilemma", []string{"cooperate", "defect"},
		[]float64{3, 0, 5, 1},
		[]float64{3, 5, 0, 1})
}

// square returns a game from constant payoffs, given by rows.
func square(title string, actions []string, a, b []float64) *game.Game {
	n := 1
	for n*n < len(a) {
		n++
	}
	builder := must(game.NewBuilder(n, n))
	for p, payoffs := range [2][]float64{a, b} {
		builder.Label(game.Player(p), actions)
		for k, v := range payoffs {
			builder.SetFloat(game.Player(p), k/n, k%n, v)
		}
	}
	g := must(builder.Game())
	g.Title = title
	return g
}

// must is for games without parameters, which cannot be refused.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// fixed is a game without parameters.
type fixed func() *game.Game

func (f fixed) rules() rules                             { return f }
func (fixed) params() []spec.Param                       { return nil }
func (f fixed) Game(context.Context) (*game.Game, error) { return f(), nil }
