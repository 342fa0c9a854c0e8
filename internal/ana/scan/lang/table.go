package lang

import (
	"github.com/bifold/bifold/internal/ana/scan/lang/ecma"
	"github.com/bifold/bifold/internal/ana/scan/lang/golang"
	"github.com/bifold/bifold/internal/ana/scan/lang/python"
)

var (
	goFamily     = family{golang.Parse, golang.Resolve}
	ecmaFamily   = family{ecma.Parse, ecma.Resolve}
	pythonFamily = family{python.Parse, python.Resolve}
)

var ecmaTests = []string{"*.test", "*.spec", "*_test", "*-test", "*.test-d", "*.spec-d", "*.cy", "*.e2e", "*.e2e-spec", "test"}

var languages = []Language{
	{Name: "go", Title: "Go", family: &goFamily, exts: []string{".go"}, tests: []string{"*_test"}},
	{Name: "typescript", Title: "TypeScript", family: &ecmaFamily, exts: []string{".ts", ".tsx", ".mts", ".cts"}, tests: ecmaTests},
	{Name: "javascript", Title: "JavaScript", family: &ecmaFamily, exts: []string{".js", ".jsx", ".mjs", ".cjs"}, tests: ecmaTests},
	{Name: "vue", Title: "Vue", family: &ecmaFamily, exts: []string{".vue"}},
	{Name: "svelte", Title: "Svelte", family: &ecmaFamily, exts: []string{".svelte"}},
	{Name: "astro", Title: "Astro", family: &ecmaFamily, exts: []string{".astro"}},
	// Stubs count: a type checker follows their imports.
	{Name: "python", Title: "Python", family: &pythonFamily, exts: []string{".py", ".pyi"}, tests: []string{"test_*", "*_test", "tests", "conftest"}},
}
