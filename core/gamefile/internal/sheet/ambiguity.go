package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// checkAmbiguities refuses a table that has two reasonable readings, with what
// to change, and warns when the second is only far-fetched.
func (l *layout) checkAmbiguities() error {
	l.warnOfCommaPairs()
	return cmp.Or(l.checkNumberedRows(), l.checkEmptyColumn(), l.checkTotals(), l.checkCountingHeader(), l.checkCountingColumn(), l.checkSemicolonPairs(), l.checkMarks())
}

// checkNumberedRows takes single numbers before pairs as labels only under a header.
func (l *layout) checkNumberedRows() error {
	if first := l.firstCell(l.body[0]); l.labelled && l.header == nil && isNumberLike(first) && l.pairs {
		return l.file.Errorf(l.body[0].line, "column 1: %.40q %w", first, ErrNotPair)
	}
	return nil
}

// checkEmptyColumn refuses a header that names columns with nothing in them.
func (l *layout) checkEmptyColumn() error {
	if l.header != nil || len(l.above) == 0 || l.separator == spaces {
		return nil
	}
	names := l.split(l.above[len(l.above)-1])
	if len(names) > l.width && strings.Count(l.body[0].text, string(l.separator)) >= len(names)-1 && !l.pairs {
		return l.file.Errorf(l.body[0].line, "column %d (%.40q): %w", l.width+1, names[l.width], errEmptyCell)
	}
	return nil
}

var totalLabel = regexp.MustCompile(`^(?i:(grand )?totals?|sum):?$`)

func (l *layout) checkTotals() error {
	last := l.body[len(l.body)-1]
	switch {
	case isCorner(l.header):
	case l.labelled && totalLabel.MatchString(l.firstCell(last)):
		return l.file.Errorf(last.line, "the row %q looks like totals: remove it, or rename it if it is an action", l.firstCell(last))
	case l.header != nil && l.width > 2 && totalLabel.MatchString(l.header[l.width-1]):
		return l.file.Errorf(0, "the column %q looks like totals: remove it, or rename it if it is an action", l.header[l.width-1])
	}
	return nil
}

// checkCountingHeader looks for the header 0,1,2,… that pandas writes by default.
func (l *layout) checkCountingHeader() error {
	rows, cols := len(l.body), l.width-l.labelCells()
	if l.header != nil || l.separator == spaces || cols < 2 || rows < 2 {
		return nil
	}
	first, second := l.head(l.body[0]), l.head(l.body[1])
	if len(first) < min(l.width, probeCells) || len(second) < len(first) || !countsFrom(0, first[l.labelCells():]) {
		return nil
	}
	const doubt = "the first row counts 0, 1, …, as a header from pandas does"
	floats := every(head(second[l.labelCells():]), func(cell string) bool { return strings.ContainsAny(cell, ".,e") })
	if rows > 2 && (floats || (cols > 2 || l.labelled) && rows == cols+1) {
		return l.file.Errorf(l.body[0].line, "%s: remove it (header=False), or if it holds numbers write its 0 as 0.0", doubt)
	}
	if rows != cols {
		l.file.Warnf(l.body[0].line, "%s, and was read as numbers", doubt)
	}
	return nil
}

// checkCountingColumn looks for row numbers under a header that has no corner,
// as R writes them and pandas prints them.
func (l *layout) checkCountingColumn() error {
	if l.header != nil || l.labelled || len(l.above) == 0 || len(l.body) < 2 || l.width < 3 {
		return nil
	}
	names := l.above[len(l.above)-1]
	if len(l.split(names)) != l.width-1 || names.line+1 != l.body[0].line {
		return nil
	}
	var first []string
	for _, r := range l.body[:min(len(l.body), probeCells)] {
		first = append(first, l.firstCell(r))
	}
	if !isCount(first) {
		return nil
	}
	return l.file.Errorf(names.line, "this is either a title, or names for all columns but a first one that numbers the rows: put a blank line after a title, or save the table without row numbers")
}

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
