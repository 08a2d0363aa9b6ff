package sweep

import (
	"cmp"
	"context"
	"strings"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile"
)

// Stack gives trial k game k of the NumPy files that gamefile.Options.OpenStack
// takes. It reads them once here, so that a bad payoff is refused before any
// work, and again as a sweep goes; they cannot be pipes.
func Stack(ctx context.Context, options gamefile.Options, paths ...string) (Games, error) {
	stack, err := options.OpenStack(ctx, paths...)
	if err != nil {
		return Games{}, err
	}
	defer stack.Close() //nolint:errcheck // it is only read
	games := Games{name: strings.Join(paths, " "), count: int64(stack.Len)}
	if options.ZeroSum {
		games.name += " --zero-sum"
	}
	var d digest
	for range stack.Len {
		g, err := stack.Next()
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return Games{}, err
		}
		d.floats(g.Table(game.X).Data)
		d.floats(g.Table(game.Y).Data)
		games.sample = cmp.Or(games.sample, g)
	}
	games.digest, games.stem = d.String(), games.name+" --index "
	games.open = func(ctx context.Context) (source, error) {
		stack, err := options.OpenStack(ctx, paths...)
		return &stackSource{stack: stack}, err
	}
	return games, nil
}

type stackSource struct {
	stack *gamefile.Stack
	next  int64
	last  *game.Game // number next−1, which two chunks may share
}

func (s *stackSource) reserve(first, last int64) (drawFunc, error) {
	games := make([]*game.Game, 0, last-first+1)
	if first < s.next {
		games = append(games, s.last)
	} else if err := s.stack.Skip(int(first - s.next)); err != nil {
		return nil, err
	}
	for len(games) < cap(games) {
		g, err := s.stack.Next()
		if err != nil {
			return nil, err
		}
		games = append(games, g)
	}
	s.next, s.last = last+1, games[last-first]
	return func(trial int64) (*game.Game, error) { return games[trial-first], nil }, nil
}

func (s *stackSource) close() { _ = s.stack.Close() } // it was only read
