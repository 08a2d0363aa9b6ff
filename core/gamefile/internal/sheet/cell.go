package sheet

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile/input"
	"github.com/omd/omd/internal/celltext"
)

// Faults of a cell that depend on whether it should hold one number or two.
var (
	ErrNotPair = errors.New("is not two payoffs, such as (3, 1)")
	ErrComma   = errors.New("is ambiguous in a comma-separated file: for two payoffs to a cell give this file alone, without --zero-sum; for a decimal comma use semicolons between cells; and never separate thousands")
)

var errEmptyCell = errors.New("the cell is empty")

// parse returns the one or two numbers of a cell.
func (d dialect) parse(cell string) (values [2]game.Number, err error) {
	if !d.pairs || cell == "" {
		values[0], err = d.number(cell)
		return values, err
	}
	first, second, isPair := cutPair(cell)
	if !isPair {
		return values, fmt.Errorf("%.40q %w", cell, ErrNotPair)
	}
	if len(second) > 1 && second[0] == '0' && isDigit(second[1]) && strings.HasSuffix(cell, second) { // not in brackets
		return values, fmt.Errorf("%.40q looks like one number, with a decimal comma or a separator of thousands, and %w", cell, ErrNotPair)
	}
	if values[0], err = d.number(first); err == nil {
		values[1], err = d.number(second)
	}
	return values, err
}

func (d dialect) number(s string) (game.Number, error) {
	pointed := strings.Replace(s, ",", ".", 1)
	n, err := input.ParseNumber(strings.TrimSpace(pointed))
	switch {
	case err == nil && (d.separator != ',' || pointed == s):
		return n, nil
	case err == nil && d.pairs:
		return n, fmt.Errorf("the cell has more than two numbers, at %.40q", s)
	case err == nil:
		return n, fmt.Errorf("the comma in %.40q %w", s, ErrComma)
	case strings.TrimSpace(s) == "":
		return n, errEmptyCell
	case grouped.MatchString(s):
		return n, fmt.Errorf("%.40q has a separator of thousands: save the numbers without one", s)
	}
	return input.ParseNumber(s) // for the error to quote the cell as it is
}

var grouped = regexp.MustCompile(`^[-+−–]?[1-9]\d{0,2}([.,' \x{a0}\x{202f}]\d{3})+([.,]\d+)?$`)

// cutPair splits "3,1", "3, 1", "(3, 1)", "3;1", "3|1" or "3 1". A bare comma
// comes last, so that "1,5 2,5" is two decimals.
func cutPair(cell string) (first, second string, ok bool) {
	cell = strings.TrimSpace(cell)
	if last := len(cell) - 1; last > 0 && (cell[0] == '(' && cell[last] == ')' || cell[0] == '[' && cell[last] == ']') {
		cell = strings.TrimSpace(cell[1:last])
	}
	for _, mark := range [...]string{";", "|", ", ", " ,", " ", ","} {
		if first, second, ok = strings.Cut(cell, mark); ok {
			break
		}
	}
	return strings.TrimSpace(first), strings.TrimSpace(second), ok
}

// numberLike matches numbers, and what programs write for a missing one. Such a
// cell is never taken for a label unless a corner says so, or a bad row would
// vanish into the header.
var numberLike = regexp.MustCompile(`^\s*(?i:\(\d[\d.]*\)|[-+−–]?[$€£]?([.,]?\d([\d.,/'\x{a0}\x{202f}]*[\d.])?(e[-+−–]?\d+)?[-%]?|nan|inf|infinity)|#?n/a|##+|#[a-z/0]+[!?])\s*$`)

func isNumberLike(cell string) bool {
	return numberLike.MatchString(cell[:min(len(cell), game.MaxDigits)])
}

// spoilt matches what may be a label, but is as likely a number with a unit, a
// formula, a date that a spreadsheet made of a fraction, or a missing value.
var spoilt = regexp.MustCompile(`^(?i:\PL*\d(\pL?\PL)*\pL?|\d\d?-\pL{3}|\pL{3}-\d\d|[-?]|na|none|null|missing|err:\d+)$`)

func isSpoilt(cell string) bool { return spoilt.MatchString(cell[:min(len(cell), probeCells)]) }

func isPair(cell string) bool {
	first, second, ok := cutPair(cell)
	return ok && isNumberLike(first) && isNumberLike(second)
}

// isValue reports whether the cell was meant as data.
func (d dialect) isValue(cell string) bool {
	if d.pairs {
		return isPair(cell)
	}
	return isNumberLike(cell) || isPair(cell)
}

// isExactly is isValue for a cell that also has the right number of numbers.
func (d dialect) isExactly(cell string) bool {
	if d.pairs {
		return isPair(cell)
	}
	return isNumberLike(cell)
}

// label returns the text of a cell, in memory of its own.
func label(cell string) string { return strings.Clone(celltext.Unprotect(cell)) }
