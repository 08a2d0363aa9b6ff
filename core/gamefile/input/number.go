package input

import (
	"fmt"
	"math"
	"strings"

	"github.com/omd/omd/core/game"
)

// typeset undoes what typesetters and word processors make of a minus sign.
var typeset = strings.NewReplacer("−", "-", "–", "-")

// ParseNumber is game.ParseNumber for a value in a file. It also takes a
// typographic minus sign, and refuses what no game could compute with.
func ParseNumber(s string) (game.Number, error) {
	n, err := game.ParseNumber(s)
	if err != nil && strings.ContainsAny(s, "−–") {
		n, err = game.ParseNumber(typeset.Replace(s))
	}
	if math.Abs(n.Float()) > game.MaxPayoff {
		return n, fmt.Errorf("%.40s would overflow: the limit is %g in magnitude", s, game.MaxPayoff)
	}
	return n, err
}
