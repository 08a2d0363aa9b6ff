package sheet

import (
	"strings"
	"unicode/utf8"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile/input"
)

// maxRows is the most lines that a table may have.
const maxRows = 20_000_000

// maxFields leaves room for a label and a spare separator beside the widest game.
const maxFields = game.MaxActions + 2

// record is a line, or several if a quoted cell spans them.
type record struct {
	line int
	text string
	// comment is the line just above, if that is a comment, without its mark.
	// numpy.savetxt writes headers so.
	comment string
}

// records returns the file's records that are neither blank nor comments.
func records(f *input.File) ([]record, error) {
	ends := strings.Count(f.Text, "\n")
	all := make([]record, 0, min(maxRows, 1+ends, len(f.Text)-ends))
	comment := ""
	for text, line := f.Text, 1; text != ""; {
		first, _, _ := strings.Cut(text, "\n")
		length, trimmed := len(first), strings.TrimSpace(first)
		switch {
		case isComment(trimmed):
			comment = strings.TrimLeft(trimmed, "# ")
		case isBlank(trimmed):
		case len(all) == maxRows:
			return nil, f.Errorf(line, "the table is past the limit of %d rows", maxRows)
		default:
			if strings.Contains(first, `"`) {
				if length = quotedRecordLength(text); length < 0 {
					return nil, f.Errorf(line, "a quoted cell never ends: is the file truncated?")
				}
			}
			all, comment = append(all, record{line, text[:length], comment}), ""
			line += strings.Count(text[len(first):length], "\n")
		}
		text, line = text[min(length+1, len(text)):], line+1
	}
	return all, nil
}

// isComment wants a space after the marks, since "####" and "#N/A" are cells
// that a spreadsheet has spoilt.
func isComment(line string) bool {
	if !strings.HasPrefix(line, "#") {
		return false
	}
	rest := strings.TrimLeft(line, "#")
	return rest == "" || rest[0] == ' '
}

// isBlank reports whether the line is only separators, or a Markdown fence.
func isBlank(line string) bool {
	for i := range len(line) {
		if c := line[i]; c != ',' && c != ';' && c != ' ' && c != '\t' {
			return strings.HasPrefix(line, "```")
		}
	}
	return true
}

// quotedRecordLength finds the first line end outside quotes, or returns −1.
func quotedRecordLength(text string) int {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\n':
			return i
		case text[i] == '"' && (i == 0 || strings.IndexByte(",; \t", text[i-1]) >= 0):
			length := quotedLength(text[i:])
			if length < 0 {
				return -1
			}
			i += length - 1
		}
	}
	return len(text)
}

// quotedLength returns the length of the quoted string that s begins with, in
// which a doubled quote is a quote, or −1 if it never ends.
func quotedLength(s string) int {
	for i := 1; i < len(s); i++ {
		if s[i] != '"' {
			continue
		}
		if i++; i == len(s) || s[i] != '"' {
			return i
		}
	}
	return -1
}

// spaces, as a separator, stands for any run of spaces and tabs.
const spaces = ' '

// split appends a record's cells to dst, without the blank ones at its end. It
// stops once it has more than limit.
//
// Unlike encoding/csv it splits on runs of spaces, keeps "(3, 1)" whole, and
// lets goroutines work on different records.
func split(dst []string, text string, separator byte, limit int) []string {
	kept := len(dst)
	for len(dst) <= limit {
		for text != "" && (text[0] == ' ' || text[0] == '\t' && separator != '\t') {
			text = text[1:]
		}
		if text == "" {
			break
		}
		enclosed := 0
		if c := text[0]; c == '"' || c == '(' || c == '[' {
			enclosed = enclosedLength(text)
		}
		end := enclosed
		if separator != spaces {
			for end < len(text) && text[end] != separator {
				end++
			}
		} else {
			for end < len(text) && text[end] != ' ' && text[end] != '\t' {
				end++
			}
		}
		cell := text[:end]
		if end > 0 && (!isDigit(cell[end-1]) || cell[0] >= utf8.RuneSelf) {
			cell = strings.TrimSpace(cell)
		}
		if text[0] == '"' && len(cell) == enclosed {
			cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
		}
		if dst = append(dst, cell); cell != "" || text[0] == '"' && isQuotedLabel(dst) {
			kept = len(dst)
		}
		text = text[min(end+1, len(text)):]
	}
	if len(dst) > limit {
		return dst
	}
	return dst[:kept]
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// isQuotedLabel reports whether a blank cell in quotes was meant: it ends a
// header that Write made.
func isQuotedLabel(cells []string) bool { return strings.Contains(cells[0], cornerMark) }

// maxPair bounds the search for a closing bracket.
const maxPair = 2*game.MaxDigits + 16

// enclosedLength returns the length of the quoted string or bracketed pair that
// text opens, or 0 if it is not closed.
func enclosedLength(text string) int {
	if text[0] == '"' {
		return max(0, quotedLength(text))
	}
	if end := 1 + strings.IndexAny(text[1:min(len(text), maxPair)], `()[]"`); text[end] == ')' || text[end] == ']' {
		return end + 1
	}
	return 0
}
