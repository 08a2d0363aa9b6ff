// Package suggest words the refusal of a misspelt name.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest bounds the work, and the message, for a name of any length.
const longest = 60

// Closest returns the known name that was most likely meant, or "" if none is
// near: within a slip for every three letters, or beginning with the name.
func Closest(name string, known []string) string {
	if name == "" || len(name) > longest {
		return ""
	}
	name = strings.ToLower(name)
	best, least := "", max(2, len(name)/3)+1
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if len(name) >= 3 && strings.HasPrefix(candidate, name) {
			distance = min(distance, 2)
		}
		if distance < least && distance < len(name) {
			best, least = candidate, distance
		}
	}
	return best
}

// Unknown returns the error for a name that is not a known one of its kind:
//
//	unknown game "shaply": did you mean "shapley"?
//
// When no name is near, it lists them all.
func Unknown(kind, name string, known []string) error {
	if near := Closest(name, known); near != "" {
		return fmt.Errorf("unknown %s %q: did you mean %q?", kind, name, near)
	}
	return fmt.Errorf("unknown %s %.*q: choose from %s", kind, longest, name, strings.Join(known, ", "))
}
