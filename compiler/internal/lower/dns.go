package lower

import (
	"strings"
	"sync"

	"github.com/svcc-dev/svcc/models"
)

// external-dns reads only the first prefix since v0.22, and only the second before.
const (
	dnsPrefix    = "external-dns.kubernetes.io/"
	oldDNSPrefix = "external-dns.alpha.kubernetes.io/"
)

var dnsTable = sync.OnceValue(func() []mapping {
	return []mapping{
		{"hostname", "hostname", oneOrMore(), anyService},
		{"internalHostname", "internal-hostname", oneOrMore(), anyService},
		{"target", "target", oneOrMore(), anyService},
		{"ttl", "ttl", scalar(intOrStr()), anyService},
	}
})

func dnsForm() *form { return tableForm(dnsTable(), optional("prefix", str())) }

func (l *lowering) lowerDNS(dns *models.Value) {
	if dns == nil {
		return
	}
	prefixes := []string{dnsPrefix, oldDNSPrefix}
	if prefix := dns.Get("prefix"); prefix != nil {
		if len(prefix.Text) < 2 || !strings.HasSuffix(prefix.Text, "/") {
			l.report(badValue, models.PathOf("dns", "prefix"), `write it as external-dns's --annotation-prefix, such as "`+dnsPrefix+`"`,
				"dns.prefix %q is not a domain followed by a slash", prefix.Text)
			return
		}
		prefixes = []string{prefix.Text}
	}
	faults := len(l.findings)
	for _, prefix := range prefixes {
		// A fault under the first prefix would only be repeated under the second.
		if len(l.findings) == faults {
			l.annotateAll("dns", dns, dnsTable(), prefix)
		}
	}
}
