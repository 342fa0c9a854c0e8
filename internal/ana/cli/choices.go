package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold"
)

// bindChoiceList adds a flag that takes some of a few words, with commas or repeated.
func bindChoiceList(cmd *cobra.Command, chosen *[]string, name string, words ...string) {
	cmd.Flags().Var(choiceList{chosen, words}, name, "only those of this "+name+": "+strings.Join(words, ", "))
	bifold.Choices(cmd, name, words...)
}

type choiceList struct {
	chosen *[]string
	words  []string
}

func (c choiceList) String() string { return strings.Join(*c.chosen, ",") }

func (choiceList) Type() string { return "strings" }

func (c choiceList) Set(text string) error {
	for word := range strings.SplitSeq(text, ",") {
		if word = strings.TrimSpace(word); !slices.Contains(c.words, word) {
			return fmt.Errorf("choose from %s", strings.Join(c.words, ", "))
		}
		*c.chosen = append(*c.chosen, word)
	}
	return nil
}
