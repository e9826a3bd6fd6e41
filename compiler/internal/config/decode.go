package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

const version = 1

// Vocabulary is what the settings may name.
type Vocabulary struct {
	// Known refuses what is neither a rule nor a group.
	Known func(name string) error
	// Switchable also refuses rules whose level is fixed.
	Switchable  func(name string) error
	OldestMinor int
}

// Decode reads the document of the file in dir, and reports every fault in it
// under the given name.
func Decode(document *models.Value, name, dir string, vocabulary Vocabulary) (*Config, error) {
	c := &Config{Dir: dir}
	d := &decoder{name: name, dir: dir, Vocabulary: vocabulary}
	if stated := document.Get("version"); stated.IsSet() && d.integer(stated) > version {
		return nil, fmt.Errorf("%s has format version %s, which needs a newer svcc", name, stated.Text)
	}
	var everywhere, byPath []pathLevels
	keys := setters{
		"version":            func(*models.Value) {},
		"exclude":            func(v *models.Value) { c.exclude = d.globs(v) },
		"perFile":            func(v *models.Value) { c.PerFile = d.boolean(v) },
		"options":            func(v *models.Value) { c.Args = d.pairs(v, (*models.Value).JSON) },
		"overrides":          func(v *models.Value) { c.Overrides = each(v, d.text) },
		"settings":           func(v *models.Value) { c.Settings = each(v, d.path) },
		"external":           func(v *models.Value) { c.External = d.pairs(v, d.path) },
		"jobs":               func(v *models.Value) { c.Jobs = d.integer(v) },
		"timeout":            func(v *models.Value) { c.Timeout = d.duration(v) },
		"noCache":            func(v *models.Value) { c.NoCache = d.boolean(v) },
		"allowEmpty":         func(v *models.Value) { c.AllowEmpty = d.boolean(v) },
		"failOn":             func(v *models.Value) { c.FailOn = parsed(d, v, ParseFailOn) },
		"only":               func(v *models.Value) { c.Only = d.ruleNames(v, d.Known) },
		"disable":            func(v *models.Value) { c.Disable = d.ruleNames(v, d.Switchable) },
		"policies":           func(v *models.Value) { c.Policies = each(v, d.path) },
		"baseline":           func(v *models.Value) { c.Baseline = d.path(v) },
		"allowedAnnotations": func(v *models.Value) { c.AllowedAnnotations = each(v, d.text) },
		"rules":              func(v *models.Value) { everywhere = []pathLevels{{levels: d.levels(v)}} },
		"pathRules":          func(v *models.Value) { byPath = each(v, d.pathLevels) },
		"clusters":           func(v *models.Value) { c.Clusters = d.clusters(v) },
	}
	maps.Copy(keys, d.clusterKeys(&c.Default))
	d.fields(document, keys)
	c.levels = slices.Concat(everywhere, byPath)
	return c, errors.Join(d.errs...)
}

type decoder struct {
	Vocabulary
	name, dir string
	errs      []error
}

type setters map[string]func(*models.Value)

func (d *decoder) fail(at *models.Value, format string, args ...any) {
	place := d.name
	if at.Line > 0 {
		place = fmt.Sprintf("%s:%d:%d", d.name, at.Line, at.Column)
	}
	d.errs = append(d.errs, fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...)))
}

func (d *decoder) expect(v *models.Value, kind models.Kind, wanted string) bool {
	if !v.Is(kind) {
		d.fail(v, "expected %s, found %s", wanted, v.JSON())
	}
	return v.Is(kind)
}

func (d *decoder) entries(v *models.Value) []models.Field {
	if v.IsSet() {
		d.expect(v, models.KindMap, "a map")
	}
	return v.Entries()
}

func (d *decoder) fields(v *models.Value, keys setters) {
	for _, field := range d.entries(v) {
		set, known := keys[field.Key]
		switch {
		case !known:
			names := slices.Sorted(maps.Keys(keys))
			d.fail(field.Value, "unknown key %q%s", field.Key,
				cmp.Or(text.DidYouMean(field.Key, names), "; the keys here are "+strings.Join(names, ", ")))
		case field.Value.IsSet():
			set(field.Value)
		}
	}
}

// each reads a list. A single item stands for a list of one.
func each[T any](v *models.Value, read func(*models.Value) T) []T {
	if !v.Is(models.KindList) {
		return []T{read(v)}
	}
	items := make([]T, len(v.Items))
	for i, item := range v.Items {
		items[i] = read(item)
	}
	return items
}

func parsed[T any](d *decoder, v *models.Value, parse func(string) (T, error)) T {
	spelling := v.Text
	if spelling == "" {
		spelling = v.JSON()
	}
	result, err := parse(spelling)
	if err != nil {
		d.fail(v, "%v", err)
	}
	return result
}

func (d *decoder) text(v *models.Value) string {
	d.expect(v, models.KindString, "a string")
	return v.Str()
}

func (d *decoder) boolean(v *models.Value) bool {
	return d.expect(v, models.KindBool, "true or false") && v.IsTrue()
}

func (d *decoder) integer(v *models.Value) int {
	n, ok := v.Int64()
	if !ok || n < 1 {
		d.fail(v, "expected a whole number from 1 up, found %s", v.JSON())
	}
	return int(n)
}

func (d *decoder) duration(v *models.Value) time.Duration {
	duration, err := time.ParseDuration(v.Str())
	if err != nil || duration <= 0 {
		d.fail(v, "expected a duration such as 30s, found %s", v.JSON())
	}
	return duration
}

func (d *decoder) path(v *models.Value) string {
	file := filepath.FromSlash(d.text(v))
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(d.dir, file)
}

func (d *decoder) globs(v *models.Value) []string {
	return each(v, func(item *models.Value) string {
		glob := path.Clean(strings.TrimPrefix(d.text(item), "/"))
		if item.Is(models.KindString) && (item.Text == "" || !doublestar.ValidatePattern(glob) || !filepath.IsLocal(glob)) {
			d.fail(item, "%q is not a glob of paths below %s's directory", item.Text, FileName)
		}
		if !text.IsModestGlob(glob) {
			d.fail(item, "this glob has more than the limit of %d alternatives in braces; split it into several", text.MaxGlobAlternatives)
		}
		return glob
	})
}

func (d *decoder) pairs(v *models.Value, spell func(*models.Value) string) []string {
	var pairs []string
	for _, field := range d.entries(v) {
		pairs = append(pairs, field.Key+"="+spell(field.Value))
	}
	return pairs
}

func (d *decoder) ruleNames(v *models.Value, check func(string) error) []string {
	return each(v, func(item *models.Value) string {
		return parsed(d, item, func(name string) (string, error) { return name, check(name) })
	})
}

func (d *decoder) levels(v *models.Value) map[string]models.Severity {
	levels := map[string]models.Severity{}
	for _, field := range d.entries(v) {
		if err := d.Switchable(field.Key); err != nil {
			d.fail(field.Value, "%v", err)
		}
		switch level := models.Severity(field.Value.Text); level {
		case Off, "false": // YAML 1.1 reads a bare off as false
			levels[field.Key] = Off
		case models.Error, models.Warning:
			levels[field.Key] = level
		default:
			d.fail(field.Value, "expected error, warning or off, found %s", field.Value.JSON())
		}
	}
	return levels
}

func (d *decoder) pathLevels(v *models.Value) (entry pathLevels) {
	d.fields(v, setters{
		"paths": func(v *models.Value) { entry.paths = d.globs(v) },
		"rules": func(v *models.Value) { entry.levels = d.levels(v) },
	})
	if len(entry.paths) == 0 {
		d.fail(v, "an entry of pathRules needs paths")
	}
	return entry
}

func (d *decoder) clusters(v *models.Value) []Cluster {
	var clusters []Cluster
	for _, field := range d.entries(v) {
		cluster := Cluster{Name: field.Key}
		keys := d.clusterKeys(&cluster)
		keys["paths"] = func(v *models.Value) { cluster.paths = d.globs(v) }
		if field.Value.Is(models.KindMap) {
			d.fields(field.Value, keys)
		} else {
			keys["paths"](field.Value)
		}
		clusters = append(clusters, cluster)
	}
	return clusters
}

func (d *decoder) clusterKeys(cluster *Cluster) setters {
	return setters{
		"kubeVersion": func(v *models.Value) {
			cluster.KubeMinor = parsed(d, v, func(s string) (int, error) { return ParseKubeVersion(s, d.OldestMinor) })
		},
		"nodePortRange": func(v *models.Value) { cluster.NodePorts = parsed(d, v, parsePortRange) },
		"serviceCIDRs": func(v *models.Value) {
			cluster.ServiceCIDRs = each(v, func(item *models.Value) netip.Prefix { return parsed(d, item, parseCIDR) })
		},
	}
}

func parsePortRange(spelling string) ([2]int, error) {
	from, to, _ := strings.Cut(spelling, "-")
	low, lowErr := strconv.Atoi(strings.TrimSpace(from))
	high, highErr := strconv.Atoi(strings.TrimSpace(to))
	if lowErr != nil || highErr != nil || low < 1 || high < low || high > 65535 {
		return [2]int{}, fmt.Errorf("%q is not a port range such as 30000-32767", spelling)
	}
	return [2]int{low, high}, nil
}

func parseCIDR(spelling string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(spelling)
	if err != nil {
		return prefix, fmt.Errorf("%q is not a CIDR such as 10.96.0.0/12", spelling)
	}
	return prefix.Masked(), nil
}
