# Both hooks check the whole repository, since rules compare objects across files and a KCL
# package is more than its changed files. Give `args` to name directories or add flags.
- id: svcc-check
  name: svcc check
  description: Check Kubernetes Services in KCL, YAML, JSON and Terraform.
  language: golang
  entry: svcc check
  files: (?i)(\.(k|ya?ml|json|tf)|(^|/)kcl\.mod(\.lock)?)$
  pass_filenames: false
- id: svcc-check-installed
  name: svcc check
  description: The same, with the svcc that is on PATH.
  language: system
  entry: svcc check
  files: (?i)(\.(k|ya?ml|json|tf)|(^|/)kcl\.mod(\.lock)?)$
  pass_filenames: false
