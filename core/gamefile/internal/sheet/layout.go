package sheet

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/omd/omd/core/gamefile/input"
)

// layout is where a file keeps its numbers.
type layout struct {
	dialect
	file     *input.File
	above    []record // titles and notes
	header   []string // nil, or as wide as the body
	body     []record
	width    int  // cells in a row, its label included
	labelled bool // the first column names the rows
}

// ErrNoPairs means that a table was read for two payoffs to a cell and has none.
var ErrNoPairs = errors.New("no cell holds two payoffs")

// probeRows is how many of the last rows decide the dialect and the width. The
// end of a file has no titles, and one bad row there must not mislead.
const probeRows = 3

// probeCells is how much of a row is looked at to classify it.
const probeCells = 64

func head(cells []string) []string { return cells[:min(len(cells), probeCells)] }

// findDialect returns the first separator under which one of the last rows is
// all values, after a label if it has one.
func findDialect(all []record, pairs bool) dialect {
	probes := all[max(0, len(all)-probeRows):]
	var present []dialect
	for _, separator := range []byte{'\t', ';', ',', spaces} {
		d := dialect{separator, pairs}
		for _, r := range probes {
			if separator != spaces && strings.IndexByte(r.text, separator) < 0 {
				continue
			}
			cells := head(d.split(r))
			if len(cells) < 2 {
				continue
			}
			if (d.isExactly(cells[0]) || !isNumbers(cells[0])) && every(cells[1:], d.isExactly) || pairs && every(cells[1:], isPair) && !strings.ContainsAny(cells[0], ",;") {
				return d
			}
			present = append(present, d)
		}
	}
	// One column, or rows that are all faulty.
	last := probes[len(probes)-1]
	for _, separator := range []byte{',', ';', '\t'} {
		d := dialect{separator, pairs}
		if cells := d.split(last); len(cells) == 1 && d.isExactly(cells[0]) && separator == ',' || len(cells) > 1 && slices.ContainsFunc(head(cells), d.isValue) {
			return d
		}
	}
	return append(present, dialect{',', pairs})[0]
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

// cornerMark separates the players' names in the corner of a table that Write made.
const cornerMark = ` \ `

// cutCorner splits a corner like `Row \ Column`, which marks both the first row
// and the first column as labels.
func cutCorner(cell string) (rows, columns string, ok bool) {
	rows, columns, _ = strings.Cut(cell, `\`)
	rows, columns = strings.TrimSpace(rows), strings.TrimSpace(columns)
	return rows, columns, rows != "" && columns != "" && !strings.Contains(rows, "$") // not LaTeX
}

func findLayout(f *input.File, pairs bool) (*layout, error) {
	all, err := records(f)
	if err != nil {
		return nil, err
	}
	if len(all) > 0 && len(all[0].text) <= len(`"sep=;"`) && strings.Contains(all[0].text, "sep=") {
		all = all[1:] // a hint for Excel
	}
	if len(all) == 0 {
		return nil, f.Errorf(0, "it holds no numbers")
	}
	l := &layout{dialect: findDialect(all, pairs), file: f}
	l.dropMargin(all)
	for _, r := range slices.Backward(all[max(0, len(all)-probeRows):]) {
		cells := l.split(r)
		if len(cells) > maxFields {
			return nil, f.Errorf(r.line, "the row is past the limit of %d cells", maxFields-2)
		}
		if l.width == 0 && l.hasValue(cells) {
			l.width = len(cells)
		}
	}
	if l.width == 0 && pairs {
		return nil, f.At(0, ErrNoPairs)
	} else if l.width == 0 {
		return nil, f.Errorf(all[len(all)-1].line, "found %.40q where a row of numbers should be", all[len(all)-1].text)
	}
	return l, l.findBody(all)
}

// dropMargin removes the empty columns left of a table.
func (l *layout) dropMargin(all []record) {
	if l.separator == spaces {
		return
	}
	margin := func(r record) int { return len(r.text) - len(strings.TrimLeft(r.text, string(l.separator))) }
	common := margin(all[len(all)-1])
	for _, r := range all {
		if margin(r) < common && len(l.split(r)) > margin(r)+1 { // a title may stand in the margin
			common = margin(r)
		}
	}
	for i, r := range all {
		all[i].text = r.text[min(common, margin(r)):]
	}
}

// findBody separates titles, the header and the rows. It errs towards the body,
// where a row that does not belong is an error and not a silent loss.
func (l *layout) findBody(all []record) error {
	first := slices.IndexFunc(all, func(r record) bool {
		cells := l.split(r)
		return len(cells) == l.width && (l.hasValue(cells) || isCorner(cells))
	})
	if cells := l.split(all[first]); isCorner(cells) && first+1 < len(all) || l.width > 1 && cells[0] == "" && first+1 < len(all) {
		l.above, l.header, l.body, l.labelled = all[:first], cells, all[first+1:], true
		return l.checkNumberedLabels(all[first])
	}
	l.labelled = l.width > 1 && l.hasRowLabels(all[first:])

	start := first
	if h := l.findHeader(all[:first]); h >= 0 {
		l.above, l.body = all[:h], all[h+1:]
		if err := l.takeHeader(all, h); err != nil {
			return err
		}
		start = h
	} else {
		l.above, l.body = all[:first], all[first:]
		if cells := split(nil, all[first].comment, l.separator); len(cells) == l.width && !l.hasValue(cells) {
			l.header = cells
		}
	}
	for _, r := range all[:start] {
		if cells := l.split(r); len(cells) > 0 && l.isValue(cells[0]) || l.labelled && start == first && l.hasValue(cells) && l.separator != spaces {
			return l.ragged(r, len(cells))
		}
	}
	return nil
}

func isCorner(cells []string) bool {
	if len(cells) < 2 {
		return false
	}
	_, _, ok := cutCorner(cells[0])
	return ok
}

// hasRowLabels lets the first rows vote, so that one bad number is not a label.
func (l *layout) hasRowLabels(body []record) bool {
	votes := 0
	for _, r := range body[:min(len(body), 2*probeRows+1)] {
		if label := l.firstCell(r); label == "" || l.isValue(label) {
			votes--
		} else {
			votes++
		}
	}
	return votes > 0
}

func (l *layout) firstCell(r record) string { return append(l.split(r), "")[0] }

// findHeader returns the index of the last record that could name the columns, or −1.
func (l *layout) findHeader(above []record) int {
	for i, r := range slices.Backward(above) {
		cells := l.split(r)
		adjacent := i == len(above)-1
		// A short header has no corner. A wide one has names over empty columns.
		short := len(cells) == l.width-1 && adjacent && (l.labelled && len(cells) > 1)
		if !l.hasValue(cells) && (len(cells) == l.width && (adjacent || l.separator != spaces && l.width > 1) || short) {
			return i
		}
	}
	return -1
}

func (l *layout) takeHeader(all []record, h int) error {
	if l.header = l.split(all[h]); len(l.header) < l.width {
		l.header = slices.Insert(l.header, 0, "")
	}
	if h > 0 && all[h-1].line+1 == all[h].line && l.separator != spaces && l.width > 2 {
		if cells := l.split(all[h-1]); len(cells) == l.width && !slices.Contains(cells[1:], "") {
			return l.file.Errorf(all[h].line, "this is a second row without numbers, after line %d: a table has one row of labels", all[h-1].line)
		}
	}
	l.labelled = l.labelled || l.width > 1 && l.header[0] == ""
	return nil
}

// checkNumberedLabels refuses a blank corner that may be a missing number.
func (l *layout) checkNumberedLabels(header record) error {
	if l.header[0] != "" || !l.pairs && l.hasRowLabels(l.body) {
		return nil
	}
	var rows []string
	for _, r := range l.body[:min(len(l.body), probeCells)] {
		rows = append(rows, l.firstCell(r))
	}
	columns := head(l.header[1:])
	if !l.pairs && (!every(columns, l.isValue) || slices.Equal(rows, columns) || isCount(rows) && isCount(columns)) {
		return nil
	}
	return l.file.Errorf(header.line, `the first cell is empty, so this is either a row with a number missing or labels that are numbers: fill the number in, or write "Row \ Column" there to mark labels`)
}

// isCount reports whether the cells count up from 0 or from 1.
func isCount(cells []string) bool { return countsFrom(0, cells) || countsFrom(1, cells) }

func countsFrom(start int, cells []string) bool {
	for k, cell := range cells {
		if cell != strconv.Itoa(start+k) {
			return false
		}
	}
	return true
}

func (l *layout) ragged(r record, cells int) error {
	other := l.body[len(l.body)-1]
	for _, candidate := range l.body {
		if len(l.split(candidate)) == l.width {
			other = candidate
			break
		}
	}
	return l.file.Errorf(r.line, "ragged rows: this one has %d cells, but line %d has %d", cells, other.line, l.width)
}
