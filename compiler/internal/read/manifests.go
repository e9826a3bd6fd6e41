package read

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// manifests reads a stream of YAML or JSON.
func (r *reader) manifests(data []byte) {
	var parsed []document
	var broken []document
	isTemplate := false
	for d := range documents(data) {
		r.UnreadPods = r.UnreadPods || d.fault != nil && mentionsPods(d)
		switch {
		case d.fault == nil:
			parsed = append(parsed, d)
		case failsForTemplating(d):
			isTemplate = true
			d.fault.rule, d.fault.message = ruleTemplate, "this is an unrendered template, which kubectl cannot read"
			d.fault.help = "check what it renders to, as in: helm template CHART | svcc check -"
			if r.named {
				r.report(d.fault)
			} else {
				r.skip(skippedTemplate)
			}
		default:
			broken = append(broken, d)
		}
	}
	if isTemplate {
		// Placeholders in quotes parse, but are no more the real values than the others.
		parsed = slices.DeleteFunc(parsed, func(d document) bool {
			templated := templateAction().Match(d.text)
			r.UnreadPods = r.UnreadPods || templated && mentionsPods(d)
			return templated
		})
	}
	r.objects(parsed, bytes.Contains(data, []byte("$patch")))
	for _, d := range broken {
		if r.named || len(r.Objects) > 0 || resemblesManifest(d.text) {
			r.report(d.fault)
		} else {
			r.skip(skippedOther)
		}
	}
	r.skipIfEmpty(skippedOther)
}

// objects takes the objects out of the documents. Comments in a document with
// nothing else go to the next object or, at the end, to the last.
func (r *reader) objects(parsed []document, mayPatch bool) {
	var pending []comment
	var last []*models.Object
	for _, d := range parsed {
		pending = append(pending, d.comments...)
		if !d.root.IsSet() {
			continue
		}
		before := len(r.Objects)
		r.object(d.root, mayPatch, false)
		if added := r.Objects[before:]; len(added) > 0 {
			attachComments(added, pending)
			r.reportRepeats(added, d.repeats)
			last = added
		}
		if d.ignored != nil && (len(r.Objects) > before || resemblesManifest(d.text)) {
			r.report(d.ignored)
		}
		pending = nil
	}
	attachComments(last, pending)
}

// object adds a manifest, or the items of a List. If required, it cannot be anything else.
func (r *reader) object(root *models.Value, mayPatch, required bool) {
	object := &models.Object{Root: root, Source: r.source, Partial: r.patch}
	kind, apiVersion := object.Kind(), object.APIVersion()
	if object.Group() == "kustomize.config.k8s.io" || slices.Contains(kustomizationNames, filepath.Base(r.source.File)) && apiVersion == "" {
		r.kustomization(root)
	}
	switch {
	case kind != "" && apiVersion != "" && isList(root, kind):
		r.items(root, mayPatch)
	case mayPatch && holdsPatchDirective(root):
		r.skip(skippedPatch)
		r.overlay(root)
	case kind == "" || apiVersion == "":
		if fault := missingType(root, r.named, required); fault != nil {
			r.report(fault)
		} else {
			r.skip(skippedOther)
		}
	case object.Group() == "kustomize.config.k8s.io":
		r.skip(skippedOther)
	case kind == "Template" && (apiVersion == "v1" || object.Group() == "template.openshift.io"):
		// OpenShift's is an object itself, but those in it are real only after `oc process`.
		r.skip(skippedTemplate)
		r.Objects, r.UnreadPods = append(r.Objects, object), true
	default:
		if fault := misspeltType(object); fault != nil {
			r.report(fault)
		} else {
			r.Objects = append(r.Objects, object)
		}
	}
}

func isList(root *models.Value, kind string) bool {
	return kind == "List" || kind == "ResourceList" || strings.HasSuffix(kind, "List") && root.Get("items") != nil
}

func (r *reader) items(list *models.Value, mayPatch bool) {
	kind, items := list.Get("kind"), list.Get("items")
	if items.IsSet() && !items.Is(models.KindList) {
		r.report(faultAt(items, ruleNotManifest, fmt.Sprintf("the items of a %s must be a list, not a %s", kind.Text, items.Kind),
			"start each item with a dash"))
	}
	itemKind := strings.TrimSuffix(kind.Text, "List")
	for _, item := range items.Elements() {
		if itemKind != "" && itemKind != "Resource" && item.Is(models.KindMap) && item.Get("kind") == nil && item.Get("apiVersion") == nil {
			// The API server leaves the type out of the items of a typed list.
			item.Fields = slices.Insert(item.Fields, 0,
				models.Field{Key: "apiVersion", Value: models.String(list.Get("apiVersion").Text)},
				models.Field{Key: "kind", Value: models.String(itemKind)})
		}
		if item.IsSet() {
			r.object(item, mayPatch, true)
		}
	}
}

// reportRepeats warns of the values of Services and slices that a repeated key discards.
func (r *reader) reportRepeats(objects []*models.Object, repeats []repeatedKey) {
	for _, repeat := range repeats {
		after, _ := slices.BinarySearchFunc(objects, repeat.taken.Line+1, func(o *models.Object, line int32) int {
			return int(o.Root.Line - line)
		})
		object := objects[max(after-1, 0)]
		if !object.IsService() && !object.IsEndpointSlice() && repeat.key != "kind" || repeat.lost.Equal(repeat.taken) {
			continue
		}
		finding := r.finding(faultAt(repeat.taken, ruleRepeatedKey,
			fmt.Sprintf("the key %q is repeated, and kubectl keeps only this value", repeat.key),
			"remove one of the two or, if a new object starts here, put a line of --- above it"))
		ref := object.Ref()
		finding.Object = &ref
		finding.Related = []models.Related{{Message: "the value that is dropped",
			Position: models.Position{File: r.source.File, Line: int(repeat.lost.Line), Column: int(repeat.lost.Column)}}}
		r.Findings = append(r.Findings, finding)
	}
}
