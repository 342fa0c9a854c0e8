package flows

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const typeCallService = "api-call-service"

// maxEntities bounds memory, since one string can list millions of entities.
const maxEntities = 100_000

// isHomeAssistant recognises the types of node-red-contrib-home-assistant-websocket.
func isHomeAssistant(kind string) bool {
	switch kind {
	case "server", "server-state-changed", "server-events", "trigger-state", "poll-state",
		typeCallService, "api-current-state", "api-get-history", "api-render-template":
		return true
	}
	return strings.HasPrefix(kind, "ha-")
}

func (inv *inventory) collectHomeAssistant() {
	entities, services := map[string]Entity{}, map[string]Service{}
	for _, n := range inv.nodes {
		if !isHomeAssistant(n.kind) {
			continue
		}
		if len(entities) >= maxEntities {
			inv.find("unmodelled_node", Attention, nil, "The flows name %d entities or more; later Home Assistant nodes were not read", maxEntities)
			break
		}
		for id, pattern := range n.entities() {
			entity, seen := entities[id]
			entity.EntityID, entity.Pattern, entity.Inactive = id, entity.Pattern || pattern, (!seen || entity.Inactive) && !n.live
			if n.kind == typeCallService {
				entity.Writes++
			} else {
				entity.Reads++
			}
			entities[id] = entity
		}
		if name := n.service(); name != "" {
			service, seen := services[name]
			services[name] = Service{name, service.Calls + 1, (!seen || service.Inactive) && !n.live}
		}
		if n.kind == "ha-entity-config" || n.kind == "ha-entity" {
			name := cmp.Or(n.fields.Get(`haConfig.#(property=="name").value`).Str, n.name)
			inv.HomeAssistant.Provides = append(inv.HomeAssistant.Provides, Provided{name, n.text("entityType"), !n.live})
		}
	}
	inv.HomeAssistant.Entities, inv.HomeAssistant.Services = inKeyOrder(entities), inKeyOrder(services)
	slices.SortStableFunc(inv.HomeAssistant.Provides, func(a, b Provided) int { return cmp.Compare(a.Name, b.Name) })
}

func inKeyOrder[V any](byKey map[string]V) (values []V) {
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		values = append(values, byKey[key])
	}
	return values
}

// service returns what a node calls, which versions of the package store in three ways.
func (n *node) service() string {
	if n.kind != typeCallService {
		return ""
	}
	domain, service := cmp.Or(n.text("domain"), n.text("service_domain")), n.text("service")
	if action := n.text("action"); action != "" || domain == "" && service == "" {
		return action
	}
	return cmp.Or(domain, "*") + "." + cmp.Or(service, "*") // A part that is empty comes from the message.
}

// entities maps each entity that a node names to whether it is a pattern.
func (n *node) entities() map[string]bool {
	found := map[string]bool{}
	add := func(ids gjson.Result, match string) {
		for _, list := range texts(ids) {
			// In an expression or a template, a comma is no separator.
			if list != "" && (match == "regex" || strings.ContainsAny(list, "{$")) {
				found[list] = true
				continue
			}
			for id := range strings.SplitSeq(list, ",") {
				if id = strings.TrimSpace(id); id != "" && len(found) < maxEntities {
					found[id] = match == "substring"
				}
			}
		}
	}
	match := cmp.Or(n.text("entityIdType"), n.text("entityIdFilterType"), n.text("entityidfiltertype"), n.text("entityidtype"))
	for _, field := range []string{"entityId", "entity_id", "entityid", "entityidfilter"} {
		add(n.field(field), match)
	}
	for match, ids := range n.field("entities").ForEach {
		add(ids, match.Str)
	}
	add(n.fields.Get(`constraints.#(targetType=="entity_id")#.targetValue`), "")
	if data := n.text("data"); n.kind == typeCallService && strings.Count(data, "[") <= MaxDepth {
		add(member(gjson.Parse(data), "entity_id"), "")
	}
	return found
}
