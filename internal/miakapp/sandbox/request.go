package sandbox

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The protocol's limits on a JSON request.
const (
	maxRequestBytes = 16 << 10
	maxDepth        = 16
	maxValues       = 2048
	maxStringBytes  = 4096
	maxEntries      = 256
)

func hasHeader(r *http.Request, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return len(r.Header.Values(name)) > 0 })
}

// bearer returns the request's one bearer credential, or "".
func bearer(r *http.Request) string {
	if values := r.Header.Values("Authorization"); len(values) == 1 {
		if credential, ok := strings.CutPrefix(values[0], "Bearer "); ok {
			return credential
		}
	}
	return ""
}

func readBody(r *http.Request, limit int64) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	if err != nil {
		return nil, because(errRequest, "the body was cut short")
	}
	if int64(len(body)) > limit {
		return nil, because(errLimit, "the body has more than %d bytes", limit)
	}
	return body, nil
}

// readJSON decodes a closed object: an unknown or repeated key is an error.
func readJSON(r *http.Request, into any) error {
	contentType := strings.ToLower(r.Header.Get("Content-Type"))
	if contentType != "application/json" && contentType != "application/json; charset=utf-8" || hasHeader(r, "Content-Encoding") {
		return because(errRequest, "the body is not plain application/json")
	}
	body, err := readBody(r, maxRequestBytes)
	if err != nil {
		return err
	}
	if err := checkJSONLimits(body); err != nil {
		return err
	}
	if jsontext.Value(body).Kind() != '{' || json.Unmarshal(body, into, json.RejectUnknownMembers(true)) != nil {
		return because(errRequest, "the body is not the object that this endpoint takes")
	}
	return nil
}

func checkJSONLimits(body []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewReader(body))
	for values := 0; ; {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return because(errRequest, "the body is not JSON with distinct keys")
		}
		container, entries := decoder.StackIndex(decoder.StackDepth())
		isKey := false
		if container == '{' {
			// Keys and values are counted apart.
			isKey, entries = entries%2 == 1, (entries+1)/2
		}
		if kind := token.Kind(); !isKey && kind != '}' && kind != ']' {
			values++
		}
		switch {
		case decoder.StackDepth() > maxDepth:
			return because(errLimit, "the JSON is more than %d deep", maxDepth)
		case values > maxValues:
			return because(errLimit, "the JSON has more than %d values", maxValues)
		case entries > maxEntries:
			return because(errLimit, "an array or object has more than %d entries", maxEntries)
		case token.Kind() == '"' && len(token.String()) > maxStringBytes:
			return because(errLimit, "a string has more than %d bytes", maxStringBytes)
		}
	}
}
