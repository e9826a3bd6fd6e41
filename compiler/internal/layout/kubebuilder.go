package layout

import (
	"path/filepath"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
)

// scaffoldParts are the directories that Kubebuilder writes for an operator's default kustomization to include.
var scaffoldParts = []string{"certmanager", "crd", "manager", "network-policy", "prometheus", "rbac", "webhook"}

// markScaffolds sets apart each part of Kubebuilder's scaffold that is switched off. Nothing
// includes it, so it is rendered by itself and keeps the namespace that was to be replaced.
func (m *marker) markScaffolds() {
	mayMark := func(u *source.Unit) bool { return u.Purpose.MustWork() && m.mayMark(u) }
	parts := map[string]bool{}
	for _, u := range m.units {
		dir := homeOf(u)
		if u.Info().Rendering != "" && slices.Contains(scaffoldParts, filepath.Base(dir)) && mayMark(u) && m.isBelowPaths(dir) &&
			fspath.IsFile(filepath.Join(dir, "..", "default", "kustomization.yaml")) && slices.ContainsFunc(u.Objects, hasScaffoldNamespace) {
			parts[dir] = true
		}
	}
	// The files that a part's kustomization leaves out go with it.
	for _, u := range m.units {
		if dir := homeOf(u); parts[dir] && mayMark(u) {
			u.Purpose = source.Purpose{Kind: source.Scaffold, Path: dir}
		}
	}
}

// hasScaffoldNamespace also looks at webhooks, which controller-gen writes anew whatever namespace their Service has been given.
func hasScaffoldNamespace(object *models.Object) bool {
	return object.Namespace() == source.ScaffoldNamespace || slices.ContainsFunc(object.Root.Get("webhooks").Elements(), func(webhook *models.Value) bool {
		return webhook.Get("clientConfig", "service", "namespace").Str() == source.ScaffoldNamespace
	})
}
