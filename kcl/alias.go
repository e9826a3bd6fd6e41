package kcl

import (
	"bytes"
	"fmt"
	"maps"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// declarations is the schemas and type aliases of one file.
type declarations struct {
	// aliases maps each alias to the type that it stands for, as written.
	aliases map[string]string
	schemas []schemaHeader
}

type schemaHeader struct {
	// base has no module in front of it.
	name, base string
	offset     int
	// ofModule is set when the base is imported from svcc or konfig.
	ofModule bool
}

func declarationsOf(source []byte) declarations {
	var found declarations
	if !bytes.Contains(source, []byte("schema")) && !bytes.Contains(source, []byte("type ")) {
		return found
	}
	for start := range topLevelStatements(source) {
		keyword := nameEnd(source, start)
		nameStart := blanksEnd(source, keyword)
		end := nameEnd(source, nameStart)
		if end == nameStart {
			continue
		}
		name := string(source[nameStart:end])
		rest, _, _ := strings.Cut(string(source[end:lineEnd(source, end)]), "#")
		switch string(source[start:keyword]) {
		case "type":
			if found.aliases == nil {
				found.aliases = map[string]string{}
			}
			found.aliases[name] = strings.Trim(rest, "= \t")
		case "schema":
			_, base, _ := strings.Cut(rest, "(")
			ofModule := strings.HasPrefix(base, moduleName+".") || strings.HasPrefix(base, "service.")
			base = strings.Trim(base[strings.LastIndexByte(base, '.')+1:], "): \t")
			found.schemas = append(found.schemas, schemaHeader{name, base, start, ofModule})
		}
	}
	return found
}

// inheritedAliases reports schemas whose base is a type alias. KCL accepts them
// and then leaves the base out, so that a Service would silently be none.
func (p *program) inheritedAliases() []models.Finding {
	aliases := map[string]string{}
	for _, file := range p.inputs.Files {
		maps.Copy(aliases, p.pool.factsOf(file).declared.aliases)
	}
	if len(aliases) == 0 {
		return nil
	}
	// Names are not resolved, so one that is a schema anywhere gets the benefit of the doubt.
	for _, file := range p.inputs.Files {
		for _, schema := range p.pool.factsOf(file).declared.schemas {
			delete(aliases, schema.name)
		}
	}
	var findings []models.Finding
	for _, file := range p.inputs.Files {
		for _, schema := range p.pool.factsOf(file).declared.schemas {
			if target, isAlias := aliases[schema.base]; isAlias && !schema.ofModule {
				findings = append(findings, models.Finding{
					Rule: ruleLostOutput, Severity: models.Error, Position: positionAt(file, schema.offset),
					Message: fmt.Sprintf("schema %s inherits from the type alias %s, and KCL silently drops such a base", schema.name, schema.base),
					Help:    "inherit from " + target + " itself",
				})
			}
		}
	}
	return findings
}
