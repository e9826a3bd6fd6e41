package report

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/svcc-dev/svcc/models/text"
)

// writeGitHub writes a workflow command for each finding, which GitHub Actions
// shows as an annotation.
func writeGitHub(out *bytes.Buffer, report Report) {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, finding := range report.Findings {
		fmt.Fprintf(out, "::%s ", finding.Severity)
		if finding.File != "" {
			fmt.Fprintf(out, "file=%s,", property.Replace(text.PrintableField(filepath.ToSlash(finding.File))))
			if finding.Line > 0 {
				fmt.Fprintf(out, "line=%d,", finding.Line)
			}
			if finding.Line > 0 && finding.Column > 0 {
				fmt.Fprintf(out, "col=%d,", finding.Column)
			}
		}
		fmt.Fprintf(out, "title=%s::%s\n", property.Replace(text.PrintableField(finding.Rule)), data.Replace(description(finding)))
	}
}
