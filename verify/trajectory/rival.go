package trajectory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/verify"
)

// seekRival doubts an update that holds if the file's rounding hides a known bug:
// one that would have changed this run, and yet fits every row as OMD does.
func (d *diagnosis) seekRival(update *verify.Verdict) error {
	const clearly = 4
	best, rival := 0.0, ""
	for i := range traits {
		t := &traits[i]
		if t.parts&^(prediction|centre|opening) != 0 {
			continue // the others change a whole step, which the update's own scale covers
		}
		groups := [][]game.Player{game.Players[:]}
		if t.id == alternatingID {
			groups = [][]game.Player{{game.X}, {game.Y}}
		}
		for _, players := range groups {
			odds, err := d.odds(t, players)
			if err != nil {
				return err
			}
			if odds > best {
				best, rival = odds, t.id
			}
		}
	}
	switch {
	case best > clearly:
		doubt(update, "the file is within its rounding of OMD, but nearer to the variant "+rival)
	case best > 1.0/clearly:
		doubt(update, "the file has too few digits to tell OMD from the variant "+rival)
	}
	return nil
}

// odds returns OMD's squared distance from the file over that of the variant in which
// these players have the trait. It is 0 if the variant misses a row, or is OMD on this run.
func (d *diagnosis) odds(t *trait, players []game.Player) (float64, error) {
	m := d.models[0]
	var fitting, variants, plain []*candidate
	for _, p := range players {
		c := d.newCandidate(m, p, d.starts[0], []*trait{t}, m.Seats[p].Eta)
		c.causes = nil // so that no file is too coarse for it
		if !c.fitsHead(headSteps) {
			return 0, nil
		}
		fitting, variants, plain = append(fitting, c), append(variants, d.unaided(c)), append(plain, d.unaided(d.plain(m, p)))
	}
	fits, matters := true, false
	var variantMisfit, plainMisfit float64
	err := d.followFile(slices.Concat(fitting, variants, plain), func(int64) bool {
		for k, c := range fitting {
			// The two face the same moves, so the file's rounding cannot part them.
			apart := m.Seats[c.player].Regularizer.Norm().Of(floats.SubTo(c.scratch, variants[k].expected[0], plain[k].expected[0]))
			fits, matters = fits && c.worst <= 1, matters || apart > (c.steps+3)*c.arithmetic(finest)
			variantMisfit += math.Pow(variants[k].distance(0), 2)
			plainMisfit += math.Pow(plain[k].distance(0), 2)
		}
		return fits
	})
	if !fits || !matters {
		return 0, err
	}
	return plainMisfit / variantMisfit, err
}
