package proof

// Meta counts a whole chain, for the JSON envelope.
type Meta struct {
	ChainRuns int           `json:"chain_runs"`
	Findings  FindingCounts `json:"findings"`
}

// FindingCounts counts findings by status, and active ones by severity and action.
type FindingCounts struct {
	Active     int `json:"active"`
	Closed     int `json:"closed"`
	Promoted   int `json:"promoted"`
	Total      int `json:"total"`
	BySeverity struct {
		Risk         int `json:"risk"`
		Debt         int `json:"debt"`
		Observation  int `json:"observation"`
		Unclassified int `json:"unclassified"`
	} `json:"by_severity"`
	ByAction struct {
		Promote      int `json:"promote"`
		Scope        int `json:"scope"`
		Monitor      int `json:"monitor"`
		Acknowledge  int `json:"acknowledge"`
		Unclassified int `json:"unclassified"`
	} `json:"by_action"`
}

// Meta counts the chain's entries and findings.
func (c *Chain) Meta() Meta { return c.meta }

func (n *FindingCounts) add(finding *Finding) {
	n.Total++
	switch finding.Status {
	case Closed:
		n.Closed++
	case Promoted:
		n.Promoted++
	case Active:
		n.Active++
		n.classify(finding)
	}
}

func (n *FindingCounts) classify(finding *Finding) {
	switch finding.Severity {
	case "risk":
		n.BySeverity.Risk++
	case "debt":
		n.BySeverity.Debt++
	case "observation":
		n.BySeverity.Observation++
	default:
		n.BySeverity.Unclassified++
	}
	switch finding.JSON.Get("suggested_action").Str {
	case "promote":
		n.ByAction.Promote++
	case "scope":
		n.ByAction.Scope++
	case "monitor":
		n.ByAction.Monitor++
	case "acknowledge", "accept": // Its name before Anatomia's migration.
		n.ByAction.Acknowledge++
	default:
		n.ByAction.Unclassified++
	}
}
