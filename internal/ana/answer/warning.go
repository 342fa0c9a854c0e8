// Package answer builds ana's read-only answers from what .ana/ holds. It never
// scans, writes or runs a command from the repository.
package answer

// Warning says what an answer lacks, and what to do about it. Programs branch
// on Code; people and models act on Message.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}
