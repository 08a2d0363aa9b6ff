// Package celltext keeps a label from running as a formula when a spreadsheet
// opens the CSV file that holds it.
package celltext

import "strings"

// formulaLike reports whether a spreadsheet would run the label, after any
// apostrophes that already protect it.
func formulaLike(label string) bool {
	label = strings.TrimLeft(label, "'")
	return strings.IndexAny(label, "\t\r\n") == 0 || strings.IndexAny(strings.TrimSpace(label), "=+-@") == 0
}

// Protect puts an apostrophe before a label that needs one.
func Protect(label string) string {
	if formulaLike(label) {
		return "'" + label
	}
	return label
}

// Unprotect undoes Protect.
func Unprotect(label string) string {
	if formulaLike(label) {
		return strings.TrimPrefix(label, "'")
	}
	return label
}
