// Package models holds svcc's intermediate representation and its findings.
//
// Every source (KCL, YAML, JSON, Terraform) becomes [Object] values, each a
// tree of [Value]. The tree keeps what Kubernetes' Go types lose: key order,
// the difference between unset and zero, values of the wrong type, and where
// the author wrote each one.
package models
