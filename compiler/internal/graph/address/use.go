package address

import (
	"strings"

	"github.com/svcc-dev/svcc/models/text"
)

// IsOnlyCompared reports whether its setting's name says that the address is only compared
// or shown, as in a certificate, a list of allowed hosts, a metric's label or the machine's own name, and not connected to.
func (a Address) IsOnlyCompared() bool {
	key := strings.ToLower(a.Key)
	return text.ContainsAny(key, "no_proxy", "noproxy", "nonproxy", "origin", "cors", "allow", "whitelist", "trusted", "domain", "issuer", "audience",
		"cert", "sni", "server_name", "servername", "server-name", "external", "public", "redirect", "search", "suffix") &&
		!text.ContainsAny(key, "elasticsearch", "opensearch", "meilisearch") || key == "instance" || a.Key == "HOSTNAME"
}

// DefaultPort returns the port that a URL with none is sure to mean, or 0.
func (a Address) DefaultPort() int64 {
	if a.HasPort {
		return 0
	}
	return map[string]int64{"http": 80, "ws": 80, "https": 443, "wss": 443}[a.Scheme]
}
