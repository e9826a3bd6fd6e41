package models

// Rule describes one kind of finding, for `svcc explain`, reports and the
// rule reference.
type Rule struct {
	// ID has the form group/name.
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	// Summary says in one sentence what must hold.
	Summary string `json:"summary"`
	// Details says why it matters.
	Details string `json:"details,omitempty"`
	// Remedy says what to do.
	Remedy string `json:"remedy"`
	// Bad and Good are an input that breaks the rule and one that keeps it.
	Bad  string `json:"bad,omitempty"`
	Good string `json:"good,omitempty"`
}
