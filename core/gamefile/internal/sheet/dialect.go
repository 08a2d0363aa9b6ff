package sheet

import (
	"slices"
	"strings"
	"unicode"
)

// dialect is how a file writes its cells.
type dialect struct {
	separator byte
	pairs     bool // two numbers to a cell
}

func (d dialect) split(r record) []string {
	room := min(maxFields, strings.Count(r.text, string(d.separator))) + 1
	return split(make([]string, 0, room), r.text, d.separator, maxFields)
}

// count is len(d.split(r)), quickly for a long row of plain cells.
func (d dialect) count(r record) int {
	if d.separator == spaces || strings.IndexByte(r.text, '"') >= 0 || strings.IndexByte(r.text, '(') >= 0 || strings.IndexByte(r.text, '[') >= 0 {
		return len(d.split(r))
	}
	text := strings.TrimRightFunc(r.text, func(c rune) bool { return c == rune(d.separator) || unicode.IsSpace(c) })
	return min(1, len(text)) + strings.Count(text, string(d.separator))
}

// head is split for the first cells alone, which are enough to classify a row.
func (d dialect) head(r record) []string { return split(nil, r.text, d.separator, probeCells) }

// probeRows is how many of the last rows decide the dialect and the width. The
// end of a file has no titles, and one bad row there must not mislead.
const probeRows = 3

func lastRows(all []record) []record { return all[max(0, len(all)-probeRows):] }

func firstRows(body []record) []record { return body[:min(len(body), 2*probeRows+1)] }

// probeCells is how much of a row is looked at to classify it.
const probeCells = 64

func head(cells []string) []string { return cells[:min(len(cells), probeCells)] }

// findDialect returns the first separator that makes the most of the last rows
// sound. If none is, it returns the one that will best explain the fault.
func findDialect(all []record, pairs bool) dialect {
	best, most := dialect{',', pairs}, 0 // for one column
	for _, separator := range []byte{'\t', ';', ',', spaces} {
		if separator == spaces && slices.ContainsFunc(lastRows(all), hasEmptyTabbedCell) {
			break // or the missing number would go unnoticed
		}
		d, sound, faulty := dialect{separator, pairs}, 0, 0
		for _, r := range lastRows(all) {
			switch cells := d.head(r); {
			case d.isSound(cells):
				sound++
			case len(cells) > 1 && (d.hasValue(cells) || slices.ContainsFunc(cells, isNumberLike)):
				faulty = 1
			}
		}
		if score := max(2*sound, faulty); score > most {
			best, most = d, score
		}
	}
	return best
}

func hasEmptyTabbedCell(r record) bool { return strings.Contains(strings.TrimSpace(r.text), "\t\t") }

// isSound reports whether the cells are all values, after a label if there is one.
func (d dialect) isSound(cells []string) bool {
	if len(cells) < 2 || !every(cells[1:], d.isExactly) {
		return false
	}
	switch label := cells[0]; {
	case d.isExactly(label):
		return true
	case d.pairs && strings.Contains(label, ";") && strings.Contains(cells[1], ";"): // T;1,5;2
		return false
	default:
		return isNumberLike(label) && !strings.Contains(label, ",") || !isNumbers(label)
	}
}

// isNumbers reports whether a would-be label is only numbers, wrongly split.
func isNumbers(cell string) bool {
	words := strings.FieldsFunc(cell[:min(len(cell), probeCells)], func(r rune) bool { return strings.ContainsRune(",; \t", r) })
	return len(words) > 0 && every(words, isNumberLike)
}

func every(cells []string, is func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !is(cell) })
}

func (d dialect) hasValue(cells []string) bool { return slices.ContainsFunc(head(cells), d.isValue) }
