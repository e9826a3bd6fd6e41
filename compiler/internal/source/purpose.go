package source

// Purpose is what a source is kept for. The zero value is that of one which is deployed.
type Purpose struct {
	Kind PurposeKind
	// Dir is the directory that shows it: the one that is named for examples, say, or that holds the variants.
	Dir string
}

// PurposeKind orders sources by how little they have to do with the others.
type PurposeKind int

// The kinds of purpose.
const (
	Deployed PurposeKind = iota
	// Installer is a file that holds a whole application, often put together from others.
	Installer
	// Variant is a file beside another that defines the same in a different way. Only one is applied.
	Variant
	// Example is meant to work, but not together with the other examples.
	Example
	// TestData need not work at all.
	TestData
	// Dependency came with a program's source, and is someone else's to mend.
	Dependency
	// Archive is kept for the record.
	Archive
)

// IsDeployed reports whether the source may be applied together with the others.
func (p Purpose) IsDeployed() bool { return p.Kind < Example }

// MustWork reports whether a broken link in the source is a fault.
func (p Purpose) MustWork() bool { return p.Kind < TestData }
