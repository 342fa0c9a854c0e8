package markup_test

import (
	"testing"

	"github.com/bifold/bifold/internal/markup"
)

func TestTextStaysText(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{markup.Markdown("[a](http://b) <i> |\n@c"), `\[a\](http:&#8203;//b) \<i\> \| @&#8203;c`},
		{markup.MarkdownCode("a.go"), "`a.go`"},
		{markup.MarkdownCode("`a``\n"), "``` `a``  ```"},
		{markup.Mermaid("é/a.go\"] --> <b>#"), `"é/a.go#34;#93; --#62; #60;b#62;#35;"`},
		{markup.DOT("a\\\" -> &lt;\n"), `"a\\\" -> &amp;lt; "`},
	} {
		if test.got != test.want {
			t.Errorf("got %s, want %s", test.got, test.want)
		}
	}
}
