package splice

import "testing"

func TestSetKeepsTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		`{"a.b":1}`:                            `{"a.b":1,"list":["<é>"]}`,
		"{\n  \"list\" :0 ,\n  \"a\": 1.50\n}": "{\n  \"list\" :[\n    \"<é>\"\n  ] ,\n  \"a\": 1.50\n}",
		"\r\n{\r\n\t\"a\": {}\r\n}\r\n":        "\r\n{\r\n\t\"a\": {},\r\n\t\"list\": [\r\n\t\t\"<é>\"\r\n\t]\r\n}\r\n",
	} {
		layout := LayoutOf(before)
		list := layout.Inside().Append("[ ]", layout.Encode("<é>"))
		if got := Within(before, func(top string) string { return layout.Set(top, "list", list) }); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
