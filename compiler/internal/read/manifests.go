package read

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/read/parse"
	"github.com/svcc-dev/svcc/models"
)

// manifests reads a stream of YAML or JSON.
func (r *reader) manifests(data []byte) {
	var parsed, broken []parse.Document
	isTemplate := false
	for d := range parse.Documents(data, r.source.File) {
		if fault := disguisedJSON(d); fault != nil {
			r.report(fault)
			r.UnreadPods = r.UnreadPods || mentionsPods(d)
			continue
		}
		r.UnreadPods = r.UnreadPods || d.Fault != nil && mentionsPods(d)
		switch {
		case d.Fault == nil:
			parsed = append(parsed, d)
		case failsForTemplating(d, r.source.File):
			isTemplate = true
			d.Fault.Rule, d.Fault.Message = ruleTemplate, "this is an unrendered template, which kubectl cannot read"
			d.Fault.Help = "check what it renders to, as in: helm template CHART | svcc check -"
			if r.named {
				r.report(d.Fault)
			} else {
				r.skip(skippedTemplate)
			}
		default:
			broken = append(broken, d)
		}
	}
	if isTemplate && !r.named {
		r.unjudgedTemplate(data)
	}
	if isTemplate {
		// A document whose placeholders are all in quotes parses, but is a template too.
		parsed = slices.DeleteFunc(parsed, func(d parse.Document) bool {
			templated := templateAction().Match(d.Text)
			r.UnreadPods = r.UnreadPods || templated && mentionsPods(d)
			return templated
		})
	}
	r.objects(parsed, bytes.Contains(data, []byte("$patch")))
	r.settleStrays()
	for _, d := range broken {
		if r.named || len(r.Objects) > 0 || resemblesManifest(d.Text) {
			r.report(d.Fault)
		} else {
			r.skip(skippedOther)
		}
	}
	r.skipIfEmpty(skippedOther)
}

// objects adds the objects in valid documents. Comments in a document with
// nothing else go to the next object or, at the end, to the last. mayPatch is
// false if the caller knows that no document has a $patch key.
func (r *reader) objects(parsed []parse.Document, mayPatch bool) {
	var pending []parse.Comment
	var last []*models.Object
	for _, d := range parsed {
		pending = append(pending, d.Comments...)
		if !d.Root.IsSet() {
			continue
		}
		before := len(r.Objects)
		r.object(d.Root, mayPatch, false)
		if added := r.Objects[before:]; len(added) > 0 {
			attachComments(added, pending)
			r.reportRepeats(added, d.Repeats)
			last = added
		}
		if d.Ignored != nil && (len(r.Objects) > before || resemblesManifest(d.Text)) {
			r.report(d.Ignored)
		}
		pending = nil
	}
	attachComments(last, pending)
}

// object adds a manifest, or the items of a List. Anything else is skipped, or
// reported if required is set.
func (r *reader) object(root *models.Value, mayPatch, required bool) {
	object := &models.Object{Root: root, Source: r.source, Partial: r.patch}
	kind, apiVersion := object.Kind(), object.APIVersion()
	if object.Group() == "kustomize.config.k8s.io" || slices.Contains(KustomizationNames, filepath.Base(r.source.File)) && apiVersion == "" {
		r.kustomization(root)
		r.unjudgedKustomization(root)
	}
	switch resources := kusionResources(root); {
	case resources != nil && !required:
		r.kusionSpec(resources)
	case kind != "" && apiVersion != "" && isList(root, kind):
		if required && r.named {
			r.report(parse.FaultAt(root, ruleNotManifest, "kubectl refuses a List within a List", "move its items to the outer List"))
		}
		r.items(root, mayPatch)
	case mayPatch && holdsPatchDirective(root):
		r.skip(skippedPatch)
		r.overlay(root)
		r.unjudgedPatch(root)
	case kind == "" || apiVersion == "":
		if fault := missingType(root, r.named, required); fault != nil {
			r.report(fault)
		} else {
			r.strays = append(r.strays, root)
		}
	case object.Group() == "kustomize.config.k8s.io":
		r.skip(skippedOther)
	case kind == "Template" && (apiVersion == "v1" || object.Group() == "template.openshift.io"):
		// An OpenShift Template is an object, but those in it exist only after `oc process`.
		r.skip(skippedTemplate)
		r.unjudgedOpenShiftTemplate(root)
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
		r.report(parse.FaultAt(items, ruleNotManifest, fmt.Sprintf("the items of a %s must be a list, not a %s", kind.Text, items.Kind),
			"start each item with a dash"))
	}
	if misnamed := slices.IndexFunc(list.Fields, func(field models.Field) bool {
		return field.Key != "items" && slices.ContainsFunc(field.Value.Elements(), hasType)
	}); items == nil && misnamed >= 0 {
		field := list.Fields[misnamed]
		r.report(parse.FaultAt(field.Value, ruleNotManifest,
			fmt.Sprintf("the objects of a %s stand under items, so those under %q are not read", kind.Text, field.Key), "rename the key to items"))
	}
	itemKind := strings.TrimSuffix(kind.Text, "List")
	for _, item := range items.Elements() {
		if itemKind != "" && itemKind != "Resource" && item.Is(models.KindMap) && item.Get("kind") == nil && item.Get("apiVersion") == nil {
			// The API server leaves the type out of the items of a typed list.
			item.Fields = slices.Insert(item.Fields, 0,
				models.Field{Key: "apiVersion", Value: models.String(list.Get("apiVersion").Text)},
				models.Field{Key: "kind", Value: models.String(itemKind)})
		}
		if item.IsSet() || r.named { // kubectl refuses a null item, and kustomize passes over it.
			r.object(item, mayPatch, true)
		}
	}
}

// reportRepeats warns of the values of Services and slices that a repeated key discards.
func (r *reader) reportRepeats(objects []*models.Object, repeats []parse.RepeatedKey) {
	for _, repeat := range repeats {
		after, _ := slices.BinarySearchFunc(objects, repeat.Kept.Line+1, func(o *models.Object, line int32) int {
			return int(o.Root.Line - line)
		})
		object := objects[max(after-1, 0)]
		if !object.IsService() && !object.IsEndpointSlice() && repeat.Key != "kind" && repeat.Key != "items" || repeat.Dropped.Equal(repeat.Kept) {
			continue
		}
		finding := r.finding(parse.FaultAt(repeat.Kept, ruleRepeatedKey,
			fmt.Sprintf("the key %q is repeated, and kubectl keeps only this value", repeat.Key),
			"remove one of the two or, if a new object starts here, put a line of --- above it"))
		ref := object.Ref()
		finding.Object = &ref
		finding.Related = []models.Related{{Message: "the value that is dropped",
			Position: models.Position{File: r.source.File, Line: int(repeat.Dropped.Line), Column: int(repeat.Dropped.Column)}}}
		r.Findings = append(r.Findings, finding)
	}
}
