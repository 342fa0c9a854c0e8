package flows

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bifold/bifold/internal/miakapp/dotted"
)

const typeCoordinator = "initMiakapi"

// miakappTypes are the node types of Miakapp v3.
var miakappTypes = []string{
	typeCoordinator, "commitVariables", "onUserAction", "sendPushNotif",
	"getHomeUsers", "onHomeReady", "onHomeUpdate", "onUserLogin", "reconnectMiakapi",
}

func (inv *inventory) collectMiakapp() {
	for _, n := range inv.nodes {
		switch n.kind {
		case typeCoordinator:
			inv.Homes = append(inv.Homes, Home{n.id, n.text("home"), n.text("coordID"), isLiteral(n.text("coordSecret")), !n.live})
		case "commitVariables":
			inv.collectState(n)
		case "onUserAction":
			inv.collectAction(n)
		case "sendPushNotif":
			inv.Notifications = append(inv.Notifications, Notification{n.id, n.text("name"), n.flag("adminOnly"), n.text("group"), !n.live})
		}
	}
	slices.SortStableFunc(inv.State, func(a, b State) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortStableFunc(inv.Actions, func(a, b Action) int { return cmp.Compare(a.InputID, b.InputID) })
}

func (inv *inventory) collectState(n *node) {
	values := n.field("values")
	if !values.IsObject() {
		return
	}
	sources := map[string]Prose{}
	for path, value := range values.ForEach {
		sources[path.Str] = "literal"
		if kind := member(value, "type").Str; kind == "jsonata" || kind == "env" {
			sources[path.Str] = Prose(kind)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(sources)) {
		inv.State = append(inv.State, State{path, sources[path], n.id, inv.checkName(n, "variable", path), !n.live})
	}
}

func (inv *inventory) collectAction(n *node) {
	action := Action{InputID: n.text("inputID"), NodeID: n.id, Inactive: !n.live}
	if groups := n.field("allowedGroups"); groups.IsArray() {
		action.AllowedGroups = texts(groups)
	}
	if len(action.AllowedGroups) == 0 {
		inv.find("unrestricted_action", Critical, n, "The action %q names no group, so any signed-in user can run it", action.InputID)
	}
	action.LegalV4Name = inv.checkName(n, "action", action.InputID)
	inv.Actions = append(inv.Actions, action)
}

func (inv *inventory) checkName(n *node, what Prose, name string) (legal bool) {
	err := dotted.CheckName(name)
	if err != nil {
		inv.find("name_needs_rename", Attention, n, "The %s %q needs a new name for Miakapp v4: %v", what, name, err)
	}
	return err == nil
}
