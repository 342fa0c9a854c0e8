package index

import (
	"slices"
	"sort"
	"strings"
	"unsafe"
)

// A table is a list of lists, held in two arrays.
type table[T any] struct {
	ends  []uint32 // row i ends at items[ends[i]]
	items []T
}

func (t *table[T]) len() int { return len(t.ends) }

func (t *table[T]) start(i int) int {
	if i == 0 {
		return 0
	}
	return int(t.ends[i-1])
}

func (t *table[T]) row(i int) []T { return t.items[t.start(i):t.ends[i]:t.ends[i]] }

func (t *table[T]) add(row ...T) {
	t.items = append(t.items, row...)
	t.endRow()
}

// endRow makes a row of the items that were appended since the last one.
func (t *table[T]) endRow() { t.ends = append(t.ends, uint32(len(t.items))) }

// sound reports that the table has this many rows, and that all lie within it.
func (t *table[T]) sound(rows int) bool {
	return t.len() == rows && slices.IsSorted(t.ends) && t.start(rows) == len(t.items)
}

// A cell is a table's item that names a column in its high bits. The low bits,
// if it has any, are a value.
type cell interface{ ~int32 | ~uint32 }

// transpose swaps rows and columns. Each row of the result is sorted.
func transpose[To, From cell](t *table[From], columns int, valueBits uint) table[To] {
	out := table[To]{ends: make([]uint32, columns), items: make([]To, len(t.items))}
	for _, item := range t.items {
		out.ends[item>>valueBits]++
	}
	// Each end starts at its row's beginning and moves up as the row fills.
	var total uint32
	for i, n := range out.ends {
		out.ends[i], total = total, total+n
	}
	for i := range t.len() {
		for _, item := range t.row(i) {
			end := &out.ends[item>>valueBits]
			out.items[*end] = To(i)<<valueBits | To(item&(1<<valueBits-1))
			*end++
		}
	}
	return out
}

// within reports that the table is sound, and that every item names one of the columns.
func within[T cell](t *table[T], rows, columns int, valueBits uint) bool {
	var top uint32
	for _, item := range t.items {
		top = max(top, uint32(item))
	}
	return t.sound(rows) && (len(t.items) == 0 || uint64(top>>valueBits) < uint64(columns))
}

// A stringTable is a list of strings in one block of text, which is only ever appended to.
type stringTable struct{ table[byte] }

func (t *stringTable) at(i int) string {
	row := t.row(i)
	return unsafe.String(unsafe.SliceData(row), len(row))
}

func (t *stringTable) addString(s string) {
	t.items = append(t.items, s...)
	t.endRow()
}

// search finds s in a sorted table, or the place where it would be.
func (t *stringTable) search(s string) (int, bool) {
	return sort.Find(t.len(), func(i int) int { return strings.Compare(s, t.at(i)) })
}
