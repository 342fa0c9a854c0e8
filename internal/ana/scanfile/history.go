package scanfile

// Git is the state of the repository at the time of the scan. It has none of
// Anatomia's members about people.
type Git struct {
	Head               Optional `json:"head"` // a short hash
	Branch             Optional `json:"branch"`
	CommitCount        *int     `json:"commitCount"`
	LastCommitAt       Optional `json:"lastCommitAt"`
	UncommittedChanges bool     `json:"uncommittedChanges"`
}

// Cycle is a group of files that import each other. Its first file is not repeated.
type Cycle struct {
	Cycle  []string `json:"cycle"`
	Length int      `json:"length"`
}

// GitIntelligence is what the history says about the files.
type GitIntelligence struct {
	ChurnHotspots    []Hotspot  `json:"churnHotspots"`
	CoChangeCoupling []Coupling `json:"coChangeCoupling"`
}

// Hotspot is a file that changed often in a period.
type Hotspot struct {
	File        string `json:"file"`
	ChangeCount int    `json:"changeCount"`
	Period      string `json:"period"`
}

// Coupling is a pair of files that change together.
type Coupling struct {
	FileA                 string  `json:"fileA"`
	FileB                 string  `json:"fileB"`
	CoChangePercentage    float64 `json:"coChangePercentage"` // 0 to 100
	HasImportRelationship bool    `json:"hasImportRelationship"`
}
