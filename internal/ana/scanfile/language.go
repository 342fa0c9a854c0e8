package scanfile

import (
	"path"
	"sync"
)

// Ecosystem is a family of manifests and build tools.
type Ecosystem string

// The ecosystems whose manifests the scan reads.
const (
	Go     Ecosystem = "go"
	Node   Ecosystem = "node"
	Python Ecosystem = "python"
	Rust   Ecosystem = "rust"
	JVM    Ecosystem = "jvm"
	DotNet Ecosystem = "dotnet"
	Ruby   Ecosystem = "ruby"
	PHP    Ecosystem = "php"
	Native Ecosystem = "native" // C and C++
)

// Language is a programming language as the scan names it.
type Language struct {
	Name      string
	Ecosystem Ecosystem // empty where we read no manifest for it
}

// LanguageOf tells a file's language from its name. It is the zero Language
// for a file that is not source code.
func LanguageOf(file string) Language {
	return byExtension()[path.Ext(file)]
}

// IsComponentFile reports a JSX file, which projects name unlike their other modules.
func IsComponentFile(file string) bool { return path.Ext(file) == ".jsx" || path.Ext(file) == ".tsx" }

var byExtension = sync.OnceValue(func() map[string]Language {
	table := map[string]Language{}
	add := func(name string, ecosystem Ecosystem, extensions ...string) {
		for _, extension := range extensions {
			table[extension] = Language{name, ecosystem}
		}
	}
	add("Go", Go, ".go")
	add("TypeScript", Node, ".ts", ".tsx", ".mts", ".cts")
	add("JavaScript", Node, ".js", ".jsx", ".mjs", ".cjs")
	add("Vue", Node, ".vue")
	add("Svelte", Node, ".svelte")
	add("Astro", Node, ".astro")
	add("Python", Python, ".py", ".pyi")
	add("Rust", Rust, ".rs")
	add("Java", JVM, ".java")
	add("Kotlin", JVM, ".kt")
	add("Scala", JVM, ".scala")
	add("Groovy", JVM, ".groovy")
	add("C#", DotNet, ".cs")
	add("F#", DotNet, ".fs")
	add("Ruby", Ruby, ".rb", ".rake")
	add("PHP", PHP, ".php")
	add("C", Native, ".c", ".h")
	add("C++", Native, ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx")
	add("Objective-C", Native, ".m", ".mm")
	add("Swift", "", ".swift")
	add("Dart", "", ".dart")
	add("Elixir", "", ".ex", ".exs")
	add("Erlang", "", ".erl")
	add("Haskell", "", ".hs")
	add("OCaml", "", ".ml", ".mli")
	add("Clojure", "", ".clj", ".cljs")
	add("Lua", "", ".lua")
	add("Perl", "", ".pl", ".pm")
	add("Zig", "", ".zig")
	add("Shell", "", ".sh", ".bash", ".zsh")
	add("PowerShell", "", ".ps1")
	return table
})
