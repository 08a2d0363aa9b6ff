package gambit

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/omd/omd/core/game"
)

// writer leaves errors to Flush.
type writer struct{ *bufio.Writer }

func (w writer) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func newWriter(out io.Writer, opening string, g *game.Game) writer {
	w := writer{bufio.NewWriter(out)}
	w.printf("%s R %s %s", opening, quote(g.Title), quoteAll(g.Names[:]))
	return w
}

// WriteNFG writes a matrix game, with a line for each column.
func WriteNFG(ctx context.Context, out io.Writer, g *game.Game) error {
	if g.IsTree() {
		return errors.New("a tree cannot be written as .nfg")
	}
	w := newWriter(out, "NFG 1", g)
	n, m := g.Dims()
	if rows, columns := actions(g, game.X), actions(g, game.Y); rows != nil || columns != nil {
		w.printf("\n{ %s %s }\n\"\"\n\n", quoteAll(padded(rows, n)), quoteAll(padded(columns, m)))
	} else {
		w.printf(" { %d %d }\n\n", n, m)
	}
	var line []byte
	for j := range m {
		if err := ctx.Err(); err != nil {
			return err
		}
		line = line[:0]
		for i := range n {
			for _, p := range game.Players {
				line = append(append(line, spell(g.Number(p, i, j))...), ' ')
			}
		}
		line[len(line)-1] = '\n'
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return w.Flush()
}

func actions(g *game.Game, p game.Player) []string { return g.Space(p).Infosets[0].Actions }

// padded stands blank labels in for none.
func padded(labels []string, count int) []string {
	if labels == nil {
		return make([]string, count)
	}
	return labels
}

// WriteEFG writes a tree. A matrix game becomes the tree in which player 2 moves
// without seeing player 1's move.
func WriteEFG(ctx context.Context, out io.Writer, g *game.Game) error {
	w := treeWriter{writer: newWriter(out, "EFG 2", g), infosets: [2]map[string]int{{}, {}}}
	w.printf("\n\"\"\n\n")
	stack := []game.State{g.Root()}
	if !g.IsTree() {
		n, m := g.Dims()
		if 1+n+n*m > game.MaxNodes {
			return fmt.Errorf("as a tree, a %d×%d game is past the limit of %d nodes", n, m, game.MaxNodes)
		}
		stack[0] = simultaneous{g: g, labels: &[2][]string{padded(actions(g, game.X), n), padded(actions(g, game.Y), m)}}
	}
	for written := 0; len(stack) > 0; written++ {
		if written%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		state := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		node := state.Node()
		w.node(&node)
		for k := len(node.Actions) - 1; k >= 0 && node.Kind != game.Leaf; k-- {
			stack = append(stack, state.Next(k))
		}
	}
	return w.Flush()
}

type treeWriter struct {
	writer
	infosets          [2]map[string]int
	chances, outcomes int
}

func (w *treeWriter) node(n *game.Node) {
	switch n.Kind {
	case game.Leaf:
		w.printf(`t ""`)
	case game.Chance:
		w.chances++
		w.printf(`c "" %d "" {`, w.chances)
		for k, action := range n.Actions {
			w.printf(" %s %s", quote(action), spell(n.Odds[k]))
		}
		w.printf(" }")
	case game.Decision:
		numbers := w.infosets[n.Player]
		if number, known := numbers[n.Infoset]; known {
			w.printf(`p "" %d %d`, n.Player+1, number)
			break
		}
		numbers[n.Infoset] = len(numbers) + 1
		w.printf(`p "" %d %d %s %s`, n.Player+1, len(numbers), quote(cmp.Or(n.Label, n.Infoset)), quoteAll(n.Actions))
	}
	if n.Kind != game.Leaf && n.Payoff == [2]game.Number{} {
		w.printf(" 0\n")
		return
	}
	w.outcomes++
	w.printf(" %d \"\" { %s, %s }\n", w.outcomes, spell(n.Payoff[game.X]), spell(n.Payoff[game.Y]))
}

// simultaneous is a matrix game as a tree.
type simultaneous struct {
	g      *game.Game
	labels *[2][]string
	moved  int // players so far
	moves  [2]int
}

func (s simultaneous) Next(action int) game.State {
	s.moves[s.moved] = action
	s.moved++
	return s
}

func (s simultaneous) Node() game.Node {
	if s.moved < 2 {
		return game.Node{Kind: game.Decision, Player: game.Player(s.moved), Actions: s.labels[s.moved]}
	}
	i, j := s.moves[game.X], s.moves[game.Y]
	return game.Node{Payoff: [2]game.Number{s.g.Number(game.X, i, j), s.g.Number(game.Y, i, j)}}
}

// spell writes a number as Gambit reads it: with no plus sign, and a digit
// before the point.
func spell(n game.Number) string {
	s := strings.ReplaceAll(n.String(), "+", "")
	if unsigned := strings.TrimPrefix(s, "-"); unsigned[0] == '.' {
		return s[:len(s)-len(unsigned)] + "0" + unsigned
	}
	return s
}

func quote(s string) string {
	if strings.HasSuffix(s, `\`) {
		s += " " // the format has no way to end a string with a backslash
	}
	return `"` + strings.ReplaceAll(s, `"`, `\"`) + `"`
}

func quoteAll(list []string) string {
	var b strings.Builder
	for _, s := range list {
		b.WriteString(quote(s) + " ")
	}
	return "{ " + b.String() + "}"
}
