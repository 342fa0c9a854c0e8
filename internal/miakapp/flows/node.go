package flows

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	typeTab        = "tab"
	typeSubflow    = "subflow"
	typeBroker     = "mqtt-broker"
	typeMQTTIn     = "mqtt in"
	typeMQTTOut    = "mqtt out"
	instancePrefix = "subflow:"
)

// node is an entry of the export. Its other fields are read from the text on demand.
type node struct {
	id, kind, name string
	flow           string // the tab or subflow that holds it
	disabled       bool   // by its own switch
	live           bool   // Node-RED runs it
	fields         gjson.Result
}

// newNode returns nil for an entry that is not an object with a string type.
func newNode(entry gjson.Result) *node {
	kind := member(entry, "type")
	if kind.Type != gjson.String {
		return nil
	}
	n := &node{kind: kind.Str, fields: entry}
	n.id, n.flow, n.name = n.text("id"), n.text("z"), cmp.Or(n.text("name"), n.text("label"))
	n.disabled = n.flag("d")
	if n.kind == typeTab {
		n.disabled = n.flag("disabled")
	}
	return n
}

// member returns an object's member. Of repeated ones the last wins, as in JavaScript.
func member(object gjson.Result, name string) (found gjson.Result) {
	if object.IsObject() {
		for key, value := range object.ForEach {
			if key.Str == name {
				found = value
			}
		}
	}
	return found
}

func (n *node) field(name string) gjson.Result { return member(n.fields, name) }
func (n *node) text(name string) string        { return n.field(name).Str }
func (n *node) flag(name string) bool          { return n.field(name).Type == gjson.True }

// texts returns a string, or the strings in arrays of any depth.
func texts(value gjson.Result) (found []string) {
	if value.Type == gjson.String {
		return []string{value.Str}
	}
	if value.IsArray() {
		for _, element := range value.ForEach {
			found = append(found, texts(element)...)
		}
	}
	return found
}

// subflowID returns the ID of the subflow that n is an instance of.
func (n *node) subflowID() (string, bool) { return strings.CutPrefix(n.kind, instancePrefix) }

// wires returns the IDs of the nodes that n sends to.
func (n *node) wires() []string { return texts(n.field("wires")) }

// links returns the IDs of the link nodes that n sends to. Those that a
// "link in" lists are only the editor's note of where messages come from.
func (n *node) links() []string {
	sends := n.kind == "link out" && n.text("mode") != "return" || n.kind == "link call" && n.text("linkType") != "dynamic"
	if !sends {
		return nil
	}
	return texts(n.field("links"))
}

// subflow returns the definition with this ID, or nil.
func (e *Export) subflow(id string) *node {
	if n := e.byID[id]; n != nil && n.kind == typeSubflow {
		return n
	}
	return nil
}

// markLive finds what runs: a node that is enabled, on an enabled tab or in a
// subflow that has an instance which runs.
func (e *Export) markLive() {
	e.instances = map[*node][]*node{}
	inside := map[*node][]*node{}
	var queue []*node
	for _, n := range e.nodes {
		if id, ok := n.subflowID(); ok && e.subflow(id) != nil {
			e.instances[e.subflow(id)] = append(e.instances[e.subflow(id)], n)
		}
		switch holder := e.byID[n.flow]; {
		case holder != nil && holder.kind == typeSubflow:
			inside[holder] = append(inside[holder], n)
		case n.kind != typeSubflow && (holder == nil || !holder.disabled):
			queue = append(queue, n)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if n.disabled || n.live {
			continue
		}
		n.live = true
		if id, ok := n.subflowID(); ok && e.subflow(id) != nil {
			queue = append(queue, e.subflow(id))
		}
		queue = append(queue, inside[n]...)
	}
}
