package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A comma may separate cells, payoffs or thousands, or be a decimal mark.

// values yields the cells of the body, without labels.
func (l *layout) values(yield func(line int, cell string) bool) {
	var cells []string
	for _, r := range l.body {
		cells = split(cells[:0], r.text, l.separator, maxFields)
		for _, cell := range cells[min(l.labelCells(), len(cells)):] {
			if !yield(r.line, cell) {
				return
			}
		}
	}
}

// warnOfCommaPairs looks at rows like 3;3,0;5, whose commas may be decimal ones.
func (l *layout) warnOfCommaPairs() {
	if !l.pairs || l.separator != ',' || l.header != nil || l.width < 2 {
		return
	}
	if d := findDialect(l.body, false); d.separator != ',' && !slices.ContainsFunc(l.body, func(r record) bool { return !d.isSound(d.head(r)) }) {
		l.file.Warnf(l.body[0].line, "commas were read as separating cells of two payoffs; if they are decimal commas, add --zero-sum or a second file")
	}
}

var pairOrDecimal = regexp.MustCompile(`^-?\d+,\d+$`)

// checkSemicolonPairs looks at cells like 3,1 between semicolons, which may be
// decimals. Spreadsheets seldom write a decimal as 3,0.
func (l *layout) checkSemicolonPairs() error {
	if !l.pairs || l.separator != ';' {
		return nil
	}
	example, zero := "", false
	for _, cell := range l.values {
		if !pairOrDecimal.MatchString(cell) {
			return nil
		}
		example, zero = cmp.Or(example, cell), zero || strings.HasSuffix(cell, ",0")
	}
	if zero {
		l.file.Warnf(l.body[0].line, "cells like %s were read as two payoffs; if those are decimal commas, add --zero-sum or a second file", example)
		return nil
	}
	return l.file.Errorf(l.body[0].line, "%.40s is ambiguous: write two payoffs as (%.40s), and for one matrix with decimal commas add --zero-sum or a second file", example, example)
}

var thousandsShaped = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}[.,]\d{3}$`)

// sighting is the first number of some kind.
type sighting struct {
	line   int
	number string
}

// checkMarks refuses points and commas that may separate thousands: both in one
// file, or only ever before three digits where the other is the usual decimal mark.
func (l *layout) checkMarks() error {
	hasComma := func(r record) bool { return strings.Contains(r.text, ",") }
	if l.separator == ',' || l.separator != ';' && !slices.ContainsFunc(l.body, hasComma) {
		return nil
	}
	var point, comma sighting
	var decimal, whole bool // seen: a mark that must be decimal, and a number without one
	for line, cell := range l.values {
		numbers := [2]string{cell}
		if l.pairs {
			numbers[0], numbers[1], _ = cutPair(cell)
		}
		for _, number := range numbers {
			switch hasPoint, hasComma := strings.Contains(number, "."), strings.Contains(number, ","); {
			case hasPoint && hasComma || number == "": // not a number, as parsing will say
				continue
			case hasPoint:
				point = cmp.Or(point, sighting{line, number})
			case hasComma:
				comma = cmp.Or(comma, sighting{line, number})
			default:
				whole = true
				continue
			}
			decimal = decimal || !thousandsShaped.MatchString(number)
		}
	}
	doubtful := comma
	if l.separator == ';' {
		doubtful = point
	}
	switch {
	case point.line != 0 && comma.line != 0:
		return l.file.Errorf(point.line, "%.40q has a point, but %.40q on line %d has a comma: use one decimal mark, and no separator of thousands", point.number, comma.number, comma.line)
	case doubtful.line != 0 && !decimal && (whole || l.separator != ';'):
		return l.file.Errorf(doubtful.line, "%s is ambiguous: remove the mark if it separates thousands, or write %[1]s0 if it is a decimal", doubtful.number)
	}
	return nil
}
