package artifact

import (
	"bytes"
	"unicode/utf8"
)

const byteOrderMark = "\ufeff"

// cursor relates byte offsets to the lines and columns that an editor shows.
type cursor struct {
	src                  []byte
	offset, line, column int
}

func newCursor(src []byte) *cursor {
	c := &cursor{src: src, line: 1, column: 1}
	if bytes.HasPrefix(src, []byte(byteOrderMark)) {
		c.offset = len(byteOrderMark)
	}
	return c
}

// advance passes one character, or one of ECMAScript's line terminators.
func (c *cursor) advance() {
	r, size := utf8.DecodeRune(c.src[c.offset:])
	if bytes.HasPrefix(c.src[c.offset:], []byte("\r\n")) {
		size++
	}
	c.offset += size
	c.column++
	if r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029' {
		c.line, c.column = c.line+1, 1
	}
}

// offsetOf turns a position from the parser, to which a byte order mark is a
// column, back into an offset.
func offsetOf(src []byte, line, column int) int {
	c := cursor{src: src, line: 1, column: 1}
	for c.offset < len(src) && (c.line < line || c.line == line && c.column < column) {
		c.advance()
	}
	return c.offset
}
