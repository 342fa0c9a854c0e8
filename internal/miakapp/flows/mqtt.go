package flows

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// usage maps a topic to whether a node that runs uses it.
type usage map[string]bool

// direction is what the nodes of one type say to one broker.
type direction struct{ named, resolved usage }

type brokerUse struct {
	first   *node
	in, out direction
}

func (inv *inventory) collectMQTT() {
	uses := inv.brokerUses()
	subscribed, published := usage{}, usage{}
	for _, id := range slices.Sorted(maps.Keys(uses)) {
		maps.Copy(subscribed, uses[id].in.named)
		maps.Copy(published, uses[id].out.named)
		if n := inv.byID[id]; n == nil || n.kind != typeBroker {
			inv.collectMissingBroker(id, uses[id])
		}
	}
	for _, n := range inv.nodes {
		if n.kind == typeBroker {
			inv.collectBroker(n, uses[n.id])
			delete(uses, n.id) // An ID that is repeated gets its topics once.
		}
	}
	inv.Counts.Brokers, inv.Counts.SubscribedTopics, inv.Counts.PublishedTopics = len(inv.Brokers), len(subscribed), len(published)
}

func (inv *inventory) brokerUses() map[string]brokerUse {
	uses := map[string]brokerUse{}
	env := environment{Export: inv.Export, scopes: map[*node]scope{}}
	for _, n := range inv.nodes {
		if n.kind != typeMQTTIn && n.kind != typeMQTTOut {
			continue
		}
		broker, topic := n.text("broker"), n.text("topic")
		use, known := uses[broker]
		if !known {
			use = brokerUse{n, direction{usage{}, usage{}}, direction{usage{}, usage{}}}
		}
		if n.live && !use.first.live {
			use.first = n
		}
		uses[broker] = use
		topics, count := use.out, &inv.Counts.MQTTOutNodes
		if n.kind == typeMQTTIn {
			topics, count = use.in, &inv.Counts.MQTTInNodes
		}
		*count++

		if topic == "" {
			inv.Counts.MQTTNodesWithoutTopic++
			if broker != "" {
				inv.find("unmodelled_node", Attention, n, "Its topic comes from each message, so the export does not show it")
			}
			continue
		}
		if n.kind == typeMQTTIn && strings.ContainsAny(topic, "#+") {
			inv.find("wildcard_subscription", Note, n, "The subscription %s is a pattern; list the devices that match it", topic)
		}
		runs := n.live && (inv.byID[broker] == nil || !inv.byID[broker].disabled)
		topics.named[topic] = topics.named[topic] || runs
		if name, isReference := variableIn(topic); isReference && runs {
			env.resolve(name, n, 0, func(value string) { topics.resolved[value] = true })
		}
	}
	return uses
}

func (use brokerUse) topics() Topics {
	sorted := func(u usage) []string { return slices.Sorted(maps.Keys(u)) }
	inactive := usage{}
	for _, named := range []usage{use.in.named, use.out.named} {
		for topic := range named {
			if !use.in.named[topic] && !use.out.named[topic] {
				inactive[topic] = true
			}
		}
	}
	return Topics{sorted(use.in.named), sorted(use.out.named), sorted(inactive), sorted(use.in.resolved), sorted(use.out.resolved)}
}

func (inv *inventory) collectBroker(n *node, use brokerUse) {
	broker := Broker{ID: n.id, Name: n.text("name"), Host: n.text("broker"), Topics: use.topics()}
	// Node-RED takes a URL for a host, and then obeys its scheme.
	broker.TLS = n.flag("usetls") || strings.HasPrefix(broker.Host, "mqtts://") || strings.HasPrefix(broker.Host, "wss://")
	if port, err := strconv.ParseUint(n.field("port").String(), 10, 16); err == nil {
		broker.Port = new(int64(port))
	}
	if !broker.TLS {
		inv.find("broker_without_tls", Attention, n, "The broker %s is reached without TLS", cmp.Or(broker.Host, broker.ID))
	}
	inv.Brokers = append(inv.Brokers, broker)
}

func (inv *inventory) collectMissingBroker(id string, use brokerUse) {
	inv.MissingBrokers = append(inv.MissingBrokers, MissingBroker{id, use.topics()})
	if id == "" {
		inv.find("missing_broker", Attention, use.first, "It names no broker")
		return
	}
	inv.Counts.MissingBrokers++
	if _, isReference := variableIn(id); isReference {
		inv.find("missing_broker", Note, use.first, "Its broker is chosen by the variable %s", id)
	} else {
		inv.find("missing_broker", Attention, use.first, "Its broker %s is not in the export; export the configuration nodes too", id)
	}
}
