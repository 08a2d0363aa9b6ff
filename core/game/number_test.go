package game_test

import (
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/omd/omd/core/game"
)

func TestNumbersAreReadExactly(t *testing.T) {
	for text, want := range map[string]string{
		"-7": "-7", "2/3": "2/3", "-4/6": "-2/3", "0.25": "1/4", ".5": "1/2", "-.5": "-1/2", "5.": "5", "+1": "1",
		"1e3": "1000", "1e+3": "1000", "1.5E-2": "3/200", ".5e1": "5", "0.1": "1/10", "-0": "0", "0e999999999999": "0",
		"010": "10", "010/011": "10/11", "9007199254740993": "9007199254740993", "09007199254740993": "9007199254740993",
		"1.000000000000000056e-01": "1/10", "1.000000000000000057e-01": "1000000000000000057/10000000000000000000",
	} {
		n, err := game.ParseNumber(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		if nearest, _ := n.Rat().Float64(); n.Rat().RatString() != want || n.Float() != nearest {
			t.Errorf("%s is %s and %v, want %s", text, n.Rat().RatString(), n.Float(), want)
		}
		if sum := new(big.Rat).Add(n.Rat(), n.Neg().Rat()); sum.Sign() != 0 {
			t.Errorf("%s and its negation add up to %v", text, sum)
		}
	}
}

func TestBadNumbersAreRefused(t *testing.T) {
	for _, text := range []string{
		"", "-", ".", "1-2", "1e", "nan", "inf", "-Infinity", "0x10", "1_000", "1/0", "1/-2", "1/+2", "1.5/2", "1/", "/2", "1/2/3",
		"1e999", "1e-999", "1/1" + strings.Repeat("0", 400), strings.Repeat("1", game.MaxDigits+1),
	} {
		if n, err := game.ParseNumber(text); err == nil {
			t.Errorf("%.40q was read as %v", text, n)
		}
	}
}

func TestNumbersSurviveBeingWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := game.Float(rapid.Float64().Draw(t, "float"))
		if rapid.Bool().Draw(t, "fraction") {
			n = game.Ratio(rapid.Int64().Draw(t, "top"), rapid.Int64Min(1).Draw(t, "bottom"))
		}
		back, err := game.ParseNumber(n.String())
		if err != nil || back.Float() != n.Float() || back.Rat().Cmp(n.Rat()) != 0 {
			t.Fatalf("%v came back as %v, with error %v", n, back, err)
		}
	})
}
