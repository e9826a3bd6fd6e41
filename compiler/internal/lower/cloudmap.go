package lower

import (
	"cmp"

	"github.com/svcc-dev/svcc/models"
)

// The values of cloudMap.provider.
const (
	crossplane        = "crossplane"
	upbound           = "upbound"
	upboundNamespaced = "upbound-namespaced"
)

func cloudMapForm() *form {
	policy := optional("policy", block(optional("resolution", str()), optional("resolve", str())))
	reference := block(required("name", str()), policy)
	return block(
		required("region", str()),
		optional("provider", oneOf(crossplane, upbound, upboundNamespaced)),
		optional("name", str()),
		optional("objectName", str()),
		optional("annotations", stringMap()),
		optional("namespaceID", str()),
		optional("namespaceRef", reference),
		optional("description", str()),
		optional("type", str()),
		optional("records", listOf(block(required("type", str()), required("ttl", integer())))),
		optional("routingPolicy", str()),
		optional("healthCheck", block(required("type", str()), optional("resourcePath", str()), optional("failureThreshold", integer()))),
		optional("customHealthCheck", block(optional("failureThreshold", integer()))),
		optional("tags", stringMap()),
		optional("creatorRequestID", str()),
		optional("forceDestroy", boolean()),
		optional("serviceName", str()),
		optional("serviceNameRef", reference),
		optional("serviceNameSelector", block(optional("matchLabels", stringMap()), optional("matchControllerRef", boolean()), policy)),
		optional("managementPolicies", listOf(str())),
		optional("deletionPolicy", str()),
		optional("providerConfigRef", block(required("name", str()), optional("kind", str()), policy)),
		optional("writeConnectionSecretToRef", block(required("name", str()), optional("namespace", str()))),
		optional("publishConnectionDetailsTo", block(required("name", str()), optional("configRef", reference),
			optional("metadata", block(optional("labels", stringMap()), optional("annotations", stringMap()), optional("type", str()))))),
	)
}

func (l *lowering) lowerCloudMap(cloudMap *models.Value) {
	if cloudMap == nil {
		return
	}
	provider := cmp.Or(cloudMap.Get("provider").Str(), crossplane)
	l.checkCloudMapProvider(cloudMap, provider)

	// The object of a cluster-scoped kind is named so that Services of one name
	// in two namespaces do not share it.
	name := l.own("name")
	metadata := models.Map().Set("name", name)
	if provider == upboundNamespaced {
		metadata.Set("namespace", l.own("namespace"))
	} else if namespace := l.service.Namespace(); namespace != "" {
		metadata.Set("name", textOf(name.Text+"."+namespace, name))
	}
	metadata.Set("name", cloudMap.Get("objectName")).Set("labels", l.own("labels")).Set("annotations", cloudMap.Get("annotations"))

	apiVersion, parameters := "servicediscovery.aws.crossplane.io/v1alpha1", l.crossplaneParameters
	switch provider {
	case upbound:
		apiVersion, parameters = "servicediscovery.aws.upbound.io/v1beta2", upboundParameters
	case upboundNamespaced:
		apiVersion, parameters = "servicediscovery.aws.m.upbound.io/v1beta1", upboundParameters
	}
	forProvider := models.Map().From(cloudMap).Set("name", cmp.Or(cloudMap.Get("name"), name)).Set("region", cloudMap.Get("region"))
	parameters(forProvider, cloudMap)
	spec := models.Map().From(cloudMap).Set("forProvider", forProvider)
	copyKeys(spec, cloudMap, "managementPolicies", "deletionPolicy", "providerConfigRef", "writeConnectionSecretToRef", "publishConnectionDetailsTo")
	l.manifest(apiVersion, "Service", metadata).Set("spec", spec)
}

// checkCloudMapProvider reports what the provider's kind lacks, and what it demands.
func (l *lowering) checkCloudMapProvider(cloudMap *models.Value, provider string) {
	lacks := [][]string{{"namespaceRef"}, {"forceDestroy"}}
	if provider != crossplane {
		lacks = [][]string{{"creatorRequestID"}, {"serviceName"}, {"serviceNameRef"}, {"serviceNameSelector"}, {"publishConnectionDetailsTo"}}
	}
	demands := []string{"writeConnectionSecretToRef", "namespace"}
	if provider == upboundNamespaced {
		lacks = append(lacks, []string{"deletionPolicy"}, []string{"providerConfigRef", "policy"}, demands)
		demands = []string{"providerConfigRef", "kind"}
	} else {
		lacks = append(lacks, []string{"providerConfigRef", "kind"})
	}
	root := models.PathOf("cloudMap")
	for _, keys := range lacks {
		if cloudMap.Get(keys...) != nil {
			l.report(inexpressible, root.Key(keys...), "remove it, or choose another cloudMap.provider",
				"provider %q has no field for %s", provider, root.Key(keys...))
		}
	}
	if cloudMap.Get(demands[0]) != nil && cloudMap.Get(demands...) == nil {
		l.report(missingAttribute, root.Key(demands...), "set "+demands[1], "provider %q needs %s", provider, root.Key(demands...))
	}
	if provider != crossplane && cloudMap.Get("namespaceRef") != nil && cloudMap.Get("records") == nil {
		l.report(inexpressible, root.Key("namespaceRef"), "add records, or use namespaceID",
			"provider %q resolves cloudMap.namespaceRef only for a service with DNS records", provider)
	}
}

// crossplaneParameters also fills in the optional fields that the provider
// reads without looking whether they are there.
func (l *lowering) crossplaneParameters(out, cloudMap *models.Value) {
	copyKeys(out, cloudMap, "namespaceID")
	out.Set("description", cmp.Or(cloudMap.Get("description"), models.String("Kubernetes "+l.service.Ref().String())))
	out.Set("type_", cloudMap.Get("type"))
	out.Set("dnsConfig", nonEmpty(dnsConfig(cloudMap, "type_", "tTL")))
	if check := cloudMap.Get("healthCheck"); check != nil {
		path := check.Get("resourcePath")
		if path == nil && check.Get("type").Str() != "TCP" {
			path = models.String("/")
		}
		out.Set("healthCheckConfig", models.Map().From(check).Set("type_", check.Get("type")).Set("resourcePath", path).
			Set("failureThreshold", cmp.Or(check.Get("failureThreshold"), models.Int(3))))
	}
	out.Set("healthCheckCustomConfig", cloudMap.Get("customHealthCheck"))
	if tags := cloudMap.Get("tags"); tags != nil {
		list := models.List().From(tags)
		for _, tag := range tags.Fields {
			list.Items = append(list.Items, models.Map().From(tag.Value).Set("key", models.String(tag.Key)).Set("value", tag.Value))
		}
		out.Set("tags", list)
	}
	copyKeys(out, cloudMap, "creatorRequestID", "serviceName", "serviceNameRef", "serviceNameSelector")
}

func upboundParameters(out, cloudMap *models.Value) {
	// Upbound's provider demands the namespace inside dnsConfig, if there is one.
	if dns := nonEmpty(dnsConfig(cloudMap, "type", "ttl")); dns != nil {
		out.Set("dnsConfig", dns.Set("namespaceId", cloudMap.Get("namespaceID")).Set("namespaceIdRef", cloudMap.Get("namespaceRef")))
	} else {
		out.Set("namespaceId", cloudMap.Get("namespaceID"))
	}
	out.Set("healthCheckConfig", cloudMap.Get("healthCheck")).Set("healthCheckCustomConfig", cloudMap.Get("customHealthCheck"))
	copyKeys(out, cloudMap, "description", "type", "tags", "forceDestroy")
}

func dnsConfig(cloudMap *models.Value, typeKey, ttlKey string) *models.Value {
	records := cloudMap.Get("records")
	config := models.Map().From(records)
	if records != nil {
		list := models.List().From(records)
		for _, record := range records.Items {
			list.Items = append(list.Items, models.Map().From(record).Set(typeKey, record.Get("type")).Set(ttlKey, record.Get("ttl")))
		}
		config.Set("dnsRecords", list)
	}
	return config.Set("routingPolicy", cloudMap.Get("routingPolicy"))
}

// copyKeys copies those of the entries that are set.
func copyKeys(to, from *models.Value, keys ...string) {
	for _, key := range keys {
		to.Set(key, from.Get(key))
	}
}
