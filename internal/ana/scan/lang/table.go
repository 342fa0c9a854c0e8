package lang

import (
	"github.com/bifold/bifold/internal/ana/scan/lang/golang"
)

var goFamily = family{golang.Parse, golang.Resolve}

var languages = []Language{
	{Name: "go", Title: "Go", family: &goFamily, exts: []string{".go"}, tests: []string{"*_test"}},
}
