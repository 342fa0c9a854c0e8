// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Edit distance is quadratic, and no name that a person meant is longer.
const longestWord = 200

// Nearest returns up to count distinct candidates, the closest to word first.
// One that contains word comes before any that merely resembles it.
func Nearest(word string, candidates []string, count int) []string {
	word = strings.ToLower(word[:min(len(word), longestWord)])
	distance := make(map[string]int, len(candidates))
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		distance[candidate] = levenshtein.ComputeDistance(word, lower)
		if !strings.Contains(lower, word) {
			distance[candidate] += longestWord
		}
	}
	ranked := slices.Clone(candidates)
	slices.SortFunc(ranked, func(a, b string) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]), cmp.Compare(a, b))
	})
	ranked = slices.Compact(ranked)
	return ranked[:min(count, len(ranked))]
}
