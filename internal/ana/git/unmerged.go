package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Unmerged names the content of a file in conflict: the ancestor's, ours and
// theirs. One is "" where that side lacks the file, and all are without a conflict.
func (r *Repo) Unmerged(ctx context.Context, path string) (objects [3]string, err error) {
	out, err := r.Output(ctx, "ls-files", "--unmerged", "-z", "--", path)
	for _, record := range records(out) {
		about, _, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about) // MODE OBJECT STAGE
		if len(fields) != 3 || !slices.Contains([]string{"1", "2", "3"}, fields[2]) {
			return objects, fmt.Errorf("unexpected entry from git: %.100q", record)
		}
		objects[fields[2][0]-'1'] = fields[1]
	}
	return objects, err
}
