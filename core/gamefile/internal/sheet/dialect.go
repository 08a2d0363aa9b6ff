package sheet

import (
	"slices"
	"strings"
)

// dialect is how a file writes its cells.
type dialect struct {
	separator byte
	pairs     bool // two numbers to a cell
}

func (d dialect) split(r record) []string { return split(nil, r.text, d.separator) }

// probeRows is how many of the last rows decide the dialect and the width. The
// end of a file has no titles, and one bad row there must not mislead.
const probeRows = 3

func lastRows(all []record) []record { return all[max(0, len(all)-probeRows):] }

// probeCells is how much of a row is looked at to classify it.
const probeCells = 64

func head(cells []string) []string { return cells[:min(len(cells), probeCells)] }

// findDialect returns the first separator that makes a sound row of one of the
// last rows. Failing that, it returns the one that will best explain the fault.
func findDialect(all []record, pairs bool) dialect {
	var faulty []dialect
	for _, separator := range []byte{'\t', ';', ',', spaces} {
		d := dialect{separator, pairs}
		for _, r := range lastRows(all) {
			if separator != spaces && strings.IndexByte(r.text, separator) < 0 {
				continue
			}
			switch cells := head(d.split(r)); {
			case len(cells) < 2:
			case d.isSound(cells):
				return d
			case d.hasValue(cells) || slices.ContainsFunc(cells, numberLike.MatchString):
				faulty = append(faulty, d)
			}
		}
	}
	return append(faulty, dialect{',', pairs})[0] // or there is one column
}

// isSound reports whether the cells are all values, after a label if there is one.
func (d dialect) isSound(cells []string) bool {
	if len(cells) < 2 || !every(cells[1:], d.isExactly) {
		return false
	}
	return d.isExactly(cells[0]) || numberLike.MatchString(cells[0]) && !strings.Contains(cells[0], ",") || !isNumbers(cells[0])
}

// isNumbers reports whether a would-be label is only numbers, wrongly split.
func isNumbers(cell string) bool {
	words := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(",; \t", r) })
	return len(words) > 0 && every(head(words), numberLike.MatchString)
}

func every(cells []string, is func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !is(cell) })
}

func (d dialect) hasValue(cells []string) bool { return slices.ContainsFunc(head(cells), d.isValue) }
