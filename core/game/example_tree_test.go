package game_test

import (
	"context"
	"fmt"
	"log"
	"strconv"

	"github.com/omd/omd/core/game"
)

// nim is a pile from which the players in turn take one stone or two. Whoever
// takes the last one wins.
type nim struct {
	stones int
	turn   game.Player
	moves  string
}

func (n nim) Node() game.Node {
	if n.stones == 0 {
		var end game.Node
		end.Payoff[n.turn], end.Payoff[n.turn.Other()] = game.Float(-1), game.Float(1)
		return end
	}
	actions := []string{"one", "two"}[:min(2, n.stones)]
	return game.Node{Kind: game.Decision, Player: n.turn, Infoset: "taken:" + n.moves, Actions: actions}
}

func (n nim) Next(action int) game.State {
	return nim{n.stones - action - 1, n.turn.Other(), n.moves + strconv.Itoa(action+1)}
}

func ExampleNewTree() {
	g, err := game.NewTree(context.Background(), nim{stones: 4})
	if err != nil {
		log.Fatal(err)
	}
	for _, h := range g.Space(game.X).Infosets {
		fmt.Println(h.Name, h.Actions, "are sequences", h.First, "to", h.End-1, "under", h.Parent)
	}
	// Output:
	// taken: [one two] are sequences 1 to 2 under 0
	// taken:11 [one two] are sequences 3 to 4 under 1
	// taken:12 [one] are sequences 5 to 5 under 1
	// taken:21 [one] are sequences 6 to 6 under 2
}
