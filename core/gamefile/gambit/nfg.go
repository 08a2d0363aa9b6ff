package gambit

import (
	"context"
	"fmt"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile/input"
)

// ReadNFG reads a matrix game, with a body of payoffs or of outcomes.
func ReadNFG(ctx context.Context, f *input.File) (*game.Game, error) {
	s, head := begin(f, "NFG", "1")
	dims, labels := s.strategies()
	n, m := dims[game.X], dims[game.Y]
	if err := game.CheckSize(n, m); err != nil {
		s.failf("%w", err)
	}
	s.description()
	cell := s.body()
	if s.err == nil && len(s.text)-s.pos < n*m {
		s.start = len(s.text) - 1
		s.failf("the file ends before the %d×%d cells that it promises: is it truncated?", n, m)
	}
	if s.err != nil {
		return nil, s.err
	}

	b, err := game.NewBuilder(n, m)
	if err != nil {
		return nil, err
	}
	for j := 0; j < m && s.err == nil; j++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i := range n {
			if s.peek() == end {
				s.failf("the file ends after %d of the %d×%d cells that it promises: is it truncated?", i+n*j, n, m)
				break
			}
			payoff := cell()
			b.Set(game.X, i, j, payoff[game.X])
			b.Set(game.Y, i, j, payoff[game.Y])
		}
	}
	if err := s.finish(fmt.Sprintf("the %d×%d cells", n, m)); err != nil {
		return nil, err
	}
	b.Label(game.X, labels[game.X])
	b.Label(game.Y, labels[game.Y])
	g, err := b.Game()
	if err != nil {
		return nil, f.At(0, err)
	}
	return head.apply(g), nil
}

// strategies reads a count or a list of labels for each player.
func (s *scanner) strategies() (dims [2]int, labels [2][]string) {
	s.expect('{', "the brace that opens the strategies")
	labelled := s.peek() == '{'
	for p := range dims {
		if labelled {
			labels[p] = s.labels("strategies of a player")
			dims[p] = len(labels[p])
		} else {
			dims[p] = s.whole("a player's number of strategies")
		}
	}
	s.expect('}', "the brace after two players' strategies")
	return dims, labels
}

// body reads the outcomes, if the file has them, and returns the reader of a cell.
func (s *scanner) body() func() [2]game.Number {
	if !s.accept('{') {
		return func() [2]game.Number { return [2]game.Number{s.number("a payoff"), s.number("a payoff")} }
	}
	outcomes := make([][2]game.Number, 1) // outcome 0 pays nothing
	for s.accept('{') {
		s.quoted("an outcome's quoted label")
		outcomes = append(outcomes, s.payoffs())
	}
	s.expect('}', "the brace that closes the outcomes")
	return func() [2]game.Number {
		index := s.whole("an outcome's index")
		if index >= len(outcomes) {
			s.failf("outcome %d is out of range: the file lists %d", index, len(outcomes)-1)
			return outcomes[0]
		}
		return outcomes[index]
	}
}
