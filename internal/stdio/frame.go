package stdio

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// parse gives a line's message, or the error to send back. It gives neither for a blank line.
func parse(line []byte) (message jsonrpc.Message, rejection []byte) {
	// The message may keep parts of the line, and the scanner reuses its buffer.
	line = bytes.Clone(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))))
	if len(line) == 0 {
		return nil, nil
	}
	if !json.Valid(line) {
		return nil, reject(nil, jsonrpc.CodeParseError, "the line is not JSON")
	}
	message, err := jsonrpc.DecodeMessage(line)
	if response, ok := message.(*jsonrpc.Response); err != nil || ok && response.Result == nil && response.Error == nil {
		return nil, reject(idOf(line), jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 request")
	}
	return message, nil
}

// idOf recovers the id of a malformed request, so that its sender stops waiting.
func idOf(line []byte) any {
	var request struct{ ID any }
	if json.Unmarshal(line, &request) != nil {
		return nil
	}
	id, _ := jsonrpc.MakeID(request.ID) // an id of the wrong type becomes null
	return id.Raw()
}

// reject encodes an error by hand, as the SDK leaves a null id out.
func reject(id any, code int64, message string) []byte {
	line, _ := json.Marshal(map[string]any{ // plain values always encode
		"jsonrpc": "2.0", "id": id, "error": &jsonrpc.Error{Code: code, Message: message},
	})
	return line
}

// encode splices a result in as the SDK made it. EncodeMessage would scan it
// once more, which is a fifth of the cost of a call with a large answer.
func encode(message jsonrpc.Message) ([]byte, error) {
	response, ok := message.(*jsonrpc.Response)
	if !ok || response.Error != nil || response.Result == nil {
		return jsonrpc.EncodeMessage(message)
	}
	id, err := json.Marshal(response.ID.Raw())
	return slices.Concat([]byte(`{"jsonrpc":"2.0","id":`), id, []byte(`,"result":`), response.Result, []byte("}")), err
}
