package sheet

import (
	"cmp"
	"regexp"
	"strings"
)

// checkAmbiguities refuses a table that has two reasonable readings, with what
// to change, and warns when the second is only far-fetched.
func (l *layout) checkAmbiguities() error {
	l.warnOfCommaPairs()
	l.warnOfTwoBlocks()
	return cmp.Or(l.checkNumberedRows(), l.checkEmptyColumn(), l.checkTotals(), l.checkLabels(),
		l.checkCountingHeader(), l.checkRisingHeader(), l.checkCountingColumn(), l.checkSemicolonPairs(), l.checkMarks())
}

// checkNumberedRows takes single numbers before pairs as labels only under a header.
func (l *layout) checkNumberedRows() error {
	if first := l.firstCell(l.body[0]); l.labelled && !l.marked && l.header == nil && isNumberLike(first) && l.pairs {
		return l.file.Errorf(l.body[0].line, "column 1: %.40q %w", first, ErrNotPair)
	}
	return nil
}

// checkEmptyColumn refuses a header that names columns with nothing in them.
// Where nothing names them, they may be spare separators or lost numbers.
func (l *layout) checkEmptyColumn() error {
	if l.header != nil || l.separator == spaces {
		return nil
	}
	first := l.body[0]
	spare := strings.HasSuffix(strings.TrimRight(first.text, " "), string(l.separator))
	if len(l.above) > 0 && spare {
		if names := l.split(l.above[len(l.above)-1]); len(names) > l.width && strings.Count(first.text, string(l.separator)) >= len(names)-1 {
			return l.file.Errorf(first.line, "column %d (%.40q): %w", l.width+1, names[l.width], errEmptyCell)
		}
	}
	if len(l.above) == 0 && l.separator != '\t' && (spare || l.margin && !l.labelled) {
		l.file.Warnf(first.line, "an empty column at the edge was left out: if it is an action, its payoffs are missing")
	}
	return nil
}

// warnOfTwoBlocks looks for A above B, with a gap between them and nowhere else.
func (l *layout) warnOfTwoBlocks() {
	half := len(l.body) / 2
	unbroken := func(rows []record) bool { return rows[len(rows)-1].line-rows[0].line == len(rows)-1 }
	if !l.pairs && half > 1 && len(l.body)%2 == 0 && unbroken(l.body[:half]) && unbroken(l.body[half:]) && !unbroken(l.body) {
		l.file.Warnf(l.body[half].line, "two blocks of %d rows were read as one matrix: if they are A and B, give each its own file", half)
	}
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
