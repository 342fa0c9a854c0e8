package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// Why a stored file cannot be used. A scan replaces it in either case.
var (
	ErrDamaged = errors.New("it is damaged")
	ErrVersion = errors.New("another version of ana wrote it")
)

// Every file under .ana/index/ is this magic, a checksum of all that follows,
// and a list of parts, of which the first is the version. A part is its length
// and its bytes, padded so that each starts on a word.
const (
	magic    = "ANAINDEX"
	wordSize = 8
	maxParts = 256
)

// Pack frames parts as the content of a file.
func Pack(version string, parts ...[]byte) []byte {
	parts = append([][]byte{[]byte(version)}, parts...)
	size := len(magic) + wordSize
	for _, part := range parts {
		size += wordSize + padded(len(part))
	}
	data := make([]byte, size)
	body := data[copy(data, magic)+wordSize:]
	rest := body
	for _, part := range parts {
		binary.LittleEndian.PutUint64(rest, uint64(len(part)))
		copy(rest[wordSize:], part)
		rest = rest[wordSize+padded(len(part)):]
	}
	binary.LittleEndian.PutUint64(data[len(magic):], xxhash.Sum64(body))
	return data
}

// Unpack returns the parts that Pack framed under the same version. They are
// views of data, aligned for any integer.
func Unpack(version string, data []byte) ([][]byte, error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || len(rest) < wordSize || len(rest)%wordSize != 0 || binary.LittleEndian.Uint64(rest) != xxhash.Sum64(rest[wordSize:]) {
		return nil, ErrDamaged
	}
	if rest = rest[wordSize:]; uintptr(unsafe.Pointer(unsafe.SliceData(rest)))%wordSize != 0 {
		rest = slices.Clone(rest)
	}
	var parts [][]byte
	for len(rest) > 0 {
		size := binary.LittleEndian.Uint64(rest)
		if rest = rest[wordSize:]; size > uint64(len(rest)) || len(parts) == maxParts {
			return nil, ErrDamaged
		}
		parts = append(parts, rest[:size:size])
		rest = rest[padded(int(size)):]
	}
	if len(parts) == 0 || string(parts[0]) != version {
		return nil, ErrVersion
	}
	return parts[1:], nil
}

func padded(size int) int { return (size + wordSize - 1) / wordSize * wordSize }
