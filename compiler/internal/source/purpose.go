package source

// Purpose is what a source is kept for. The zero value is that of one which is deployed.
type Purpose struct {
	Kind PurposeKind
	// Path is what shows it: the directory that is named for examples, say, or the first of some variants.
	Path string
}

// PurposeKind says how much a source has to do with the others.
type PurposeKind int

// The kinds of purpose.
const (
	Deployed PurposeKind = iota
	// Variant is a file beside another that defines the same in a different way. Only one is applied.
	Variant
	// TestValues is a chart with the values of one of its tests. The chart must work with them, but they may be dummies.
	TestValues
	// Example is meant to work, but not together with the other examples.
	Example
	// TestData need not work at all.
	TestData
	// Dependency came with a program's source, and is someone else's to mend.
	Dependency
	// Archive is kept for the record.
	Archive
	// RetiredChart is deprecated, or is one of the earlier releases that are kept beside the latest.
	RetiredChart
	// Scaffold was generated for an operator, and has not been switched on.
	Scaffold
)

// ScaffoldNamespace is what Kubebuilder writes for kustomize to replace.
const ScaffoldNamespace = "system"

// MayBeDeployed reports whether the source may be applied together with the others.
func (p Purpose) MayBeDeployed() bool {
	return p.Kind == Deployed || p.Kind == Variant || p.Kind == TestValues
}

// MustWork reports whether a broken link in the source is a fault.
func (p Purpose) MustWork() bool { return p.MayBeDeployed() || p.Kind == Example }
