package artifact

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

var sourceMapDirective = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[#@][\s\v\pZ\x{FEFF}]*sourceMappingURL[\s\v\pZ\x{FEFF}]*=`)
})

// findings is the result of one pass over the tokens.
type findings struct {
	tokens int
	faults []fault
	awaits []int // offsets of the await keywords
	module bool  // there is an import or export statement
	meta   bool  // there is an import.meta
}

// explains reports whether a fault that was found is the cause of a syntax error.
func (f findings) explains(syntaxError fault) bool {
	return slices.ContainsFunc(f.faults, func(found fault) bool {
		return found.offset == syntaxError.offset || found.kind == KindUnterminated && found.offset <= syntaxError.offset
	})
}

type token struct {
	kind   js.TokenType
	text   []byte
	offset int
}

type scanner struct {
	findings
	tree     literals // nil when the source did not parse; neighbouring tokens decide then
	previous token
	keyword  *token // an import or export that waits for the token after it
}

// scan reads the tokens of src up to its end or to the first malformed one.
func scan(src []byte, tree literals) findings {
	s := scanner{tree: tree}
	input := parse.NewInputBytes(src)
	lexer := js.NewLexer(input)
	for {
		next := token{offset: input.Offset()}
		next.kind, next.text = lexer.Next()
		if (next.kind == js.DivToken || next.kind == js.DivEqToken) && s.startsRegExp(next) {
			next.kind, next.text = lexer.RegExp()
		}
		switch next.kind {
		case js.WhitespaceToken, js.LineTerminatorToken:
		case js.CommentToken, js.CommentLineTerminatorToken:
			if match := sourceMapDirective().FindIndex(next.text); match != nil {
				s.add(next.offset+match[0], KindSourceMap, "a sourceMappingURL comment is not allowed; build without source maps")
			}
		case js.ErrorToken:
			s.take(next) // The control plane counts the end of the file as a token.
			if !errors.Is(lexer.Err(), io.EOF) {
				s.malformed(next.offset, src[next.offset:])
			}
			return s.findings
		default:
			s.take(next)
		}
	}
}

func (s *scanner) add(offset int, kind, message string) {
	s.faults = append(s.faults, fault{offset, kind, message})
}

// take counts a significant token and judges the keyword before it.
func (s *scanner) take(next token) {
	before := s.tokens
	switch next.kind {
	case js.TemplateToken, js.TemplateStartToken, js.TemplateMiddleToken, js.TemplateEndToken:
		s.tokens += 3 // Its text and each of its two delimiters.
	default:
		s.tokens++
	}
	if before <= MaxTokens && s.tokens > MaxTokens {
		s.add(next.offset, KindTokenCeiling, fmt.Sprintf("the limit of %d tokens is passed here; drop unused code, or hold large data in a string", MaxTokens))
	}

	if s.keyword != nil {
		s.judge(*s.keyword, next)
		s.keyword = nil
	}
	if s.isProperty(next) {
		next.kind = js.IdentifierToken
	}
	switch next.kind {
	case js.ImportToken, js.ExportToken:
		s.keyword = new(next)
	case js.AwaitToken:
		s.awaits = append(s.awaits, next.offset)
	}
	s.previous = next
}

func (s *scanner) judge(keyword, next token) {
	switch {
	case next.kind == js.ColonToken: // A key, in a file that did not parse.
	case keyword.kind == js.ImportToken && next.kind == js.OpenParenToken:
		s.add(keyword.offset, KindDynamicImport, "import() is not allowed; bundle that code into this file")
	case keyword.kind == js.ImportToken && next.kind == js.DotToken:
		s.meta = true
		s.add(keyword.offset, KindDynamicImport, "import.meta needs a module; have the bundler replace it")
	default:
		s.module = true
		s.add(keyword.offset, KindModuleSyntax, string(keyword.text)+" needs a module; bundle to one classic script (the iife format)")
	}
}

// isProperty reports whether a reserved word is used as the name of a property.
func (s *scanner) isProperty(word token) bool {
	if !js.IsIdentifierName(word.kind) {
		return false
	}
	afterDot := s.previous.kind == js.DotToken || s.previous.kind == js.OptChainToken
	return afterDot || s.tree[&word.text[0]] == js.IdentifierToken
}

// startsRegExp tells a regular expression from a division.
func (s *scanner) startsRegExp(slash token) bool {
	if s.tree != nil {
		return s.tree[&slash.text[0]] == js.RegExpToken
	}
	switch s.previous.kind {
	case js.CloseParenToken, js.CloseBracketToken, js.IncrToken, js.DecrToken,
		js.StringToken, js.RegExpToken, js.TemplateToken, js.TemplateEndToken,
		js.ThisToken, js.NullToken, js.TrueToken, js.FalseToken, js.PrivateIdentifierToken:
		return false
	}
	return !js.IsIdentifier(s.previous.kind) && !js.IsNumeric(s.previous.kind)
}

// malformed reports a token that never closes, at its start. Any other
// malformed token is left to the parser.
func (s *scanner) malformed(offset int, rest []byte) {
	for _, opening := range [...]struct{ prefix, name string }{
		{`"`, "string"}, {`'`, "string"}, {"`", "template"}, {"}", "template"}, {"/*", "comment"}, {"/", "regular expression"},
	} {
		if bytes.HasPrefix(rest, []byte(opening.prefix)) {
			s.add(offset, KindUnterminated, "this "+opening.name+" is never closed")
			return
		}
	}
}
