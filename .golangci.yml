version: "2"

run:
  tests: true
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - revive
    - unconvert
    - unparam
  exclusions:
    presets:
      - std-error-handling
  settings:
    misspell:
      ignore-rules: [intergration] # BCS spells its enum so
    # Imports run one way: models <- internal <- kcl <- compiler <- plugins <- cmd.
    depguard:
      rules:
        models:
          files: ["${base-path}/models/**"]
          list-mode: lax
          allow: [github.com/svcc-dev/svcc/models]
          deny:
            - {pkg: github.com/svcc-dev/svcc, desc: models imports nothing else of svcc}
        internal:
          files: ["${base-path}/internal/**"]
          list-mode: lax
          allow: [github.com/svcc-dev/svcc/models, github.com/svcc-dev/svcc/internal]
          deny:
            - {pkg: github.com/svcc-dev/svcc, desc: internal imports only models}
        kcl:
          files: ["${base-path}/kcl/**"]
          list-mode: lax
          allow: [github.com/svcc-dev/svcc/models, github.com/svcc-dev/svcc/internal, github.com/svcc-dev/svcc/kcl]
          deny:
            - {pkg: github.com/svcc-dev/svcc, desc: kcl imports only models and internal}
        compiler:
          files: ["${base-path}/compiler/**"]
          deny:
            - {pkg: github.com/svcc-dev/svcc/plugins, desc: "plugins import the compiler, not the reverse"}
        plugins:
          files: ["${base-path}/plugins/**", "!$test"]
          deny:
            - {pkg: github.com/svcc-dev/svcc/kcl, desc: plugins import only compiler and models}
        # Below kcl/internal, a package imports only those before it in this list. One that
        # is not in the list comes before them all.
        kcl-libraries:
          files:
            - "${base-path}/kcl/internal/**"
            - "!${base-path}/kcl/internal/{schema,module,fetch,load,rewrite,prune,extract,locate,konfig,diagnose,eval,discover,printer,kcltest}/**"
            - "!$test"
          deny:
            - &schema {pkg: github.com/svcc-dev/svcc/kcl/internal/schema, desc: &order see the order in docs/architecture.md}
            - &module {pkg: github.com/svcc-dev/svcc/kcl/internal/module, desc: *order}
            - &load {pkg: github.com/svcc-dev/svcc/kcl/internal/load, desc: *order}
            - &rewrite {pkg: github.com/svcc-dev/svcc/kcl/internal/rewrite, desc: *order}
            - &prune {pkg: github.com/svcc-dev/svcc/kcl/internal/prune, desc: *order}
            - &extract {pkg: github.com/svcc-dev/svcc/kcl/internal/extract, desc: *order}
            - &locate {pkg: github.com/svcc-dev/svcc/kcl/internal/locate, desc: *order}
            - &konfig {pkg: github.com/svcc-dev/svcc/kcl/internal/konfig, desc: *order}
            - &diagnose {pkg: github.com/svcc-dev/svcc/kcl/internal/diagnose, desc: *order}
            - &eval {pkg: github.com/svcc-dev/svcc/kcl/internal/eval, desc: *order}
            - &discover {pkg: github.com/svcc-dev/svcc/kcl/internal/discover, desc: *order}
            - &printer {pkg: github.com/svcc-dev/svcc/kcl/internal/printer, desc: *order}
        schema:
          files: ["${base-path}/kcl/internal/schema/**", "!$test"]
          deny: [*module, *load, *rewrite, *prune, *extract, *locate, *konfig, *diagnose, *eval, *discover, *printer]
        module:
          files: ["${base-path}/kcl/internal/{module,fetch}/**", "!$test"]
          deny: [*load, *rewrite, *prune, *extract, *locate, *konfig, *diagnose, *eval, *discover, *printer]
        load:
          files: ["${base-path}/kcl/internal/load/**", "!$test"]
          deny: [*rewrite, *prune, *extract, *locate, *konfig, *diagnose, *eval, *discover, *printer]
        rewrite:
          files: ["${base-path}/kcl/internal/rewrite/**", "!$test"]
          deny: [*prune, *extract, *locate, *konfig, *diagnose, *eval, *discover, *printer]
        prune:
          files: ["${base-path}/kcl/internal/prune/**", "!$test"]
          deny: [*extract, *locate, *konfig, *diagnose, *eval, *discover, *printer]
        extract:
          files: ["${base-path}/kcl/internal/extract/**", "!$test"]
          deny: [*locate, *konfig, *diagnose, *eval, *discover, *printer]
        locate:
          files: ["${base-path}/kcl/internal/locate/**", "!$test"]
          deny: [*konfig, *diagnose, *eval, *discover, *printer]
        konfig:
          files: ["${base-path}/kcl/internal/konfig/**", "!$test"]
          deny: [*diagnose, *eval, *discover, *printer]
        diagnose:
          files: ["${base-path}/kcl/internal/diagnose/**", "!$test"]
          deny: [*eval, *discover, *printer]
        eval:
          files: ["${base-path}/kcl/internal/eval/**", "!$test"]
          deny: [*discover, *printer]
        discover:
          files: ["${base-path}/kcl/internal/discover/**", "!$test"]
          deny: [*printer]
        kcl-front:
          files: ["${base-path}/kcl/internal/**", "!$test"]
          deny:
            - {pkg: github.com/svcc-dev/svcc/kcl$, desc: "the front imports its packages, not the reverse"}
        # Below compiler/internal, a package imports only those before it in this list. One that
        # is not in the list comes before them all.
        compiler-libraries:
          files:
            - "${base-path}/compiler/internal/**"
            - "!${base-path}/compiler/internal/{config,source,roots,layout,lower,graph,check,findings,kusion,unused,pipeline,traffic,build,diff,importer,explain}/**"
            - "!$test"
          deny:
            - &config {pkg: github.com/svcc-dev/svcc/compiler/internal/config, desc: *order}
            - &source {pkg: github.com/svcc-dev/svcc/compiler/internal/source, desc: *order}
            - &roots {pkg: github.com/svcc-dev/svcc/compiler/internal/roots, desc: *order}
            - &layout {pkg: github.com/svcc-dev/svcc/compiler/internal/layout, desc: *order}
            - &lower {pkg: github.com/svcc-dev/svcc/compiler/internal/lower, desc: *order}
            - &graph {pkg: github.com/svcc-dev/svcc/compiler/internal/graph, desc: *order}
            - &check {pkg: github.com/svcc-dev/svcc/compiler/internal/check, desc: *order}
            - &findings {pkg: github.com/svcc-dev/svcc/compiler/internal/findings, desc: *order}
            - &kusion {pkg: github.com/svcc-dev/svcc/compiler/internal/kusion, desc: *order}
            - &unused {pkg: github.com/svcc-dev/svcc/compiler/internal/unused, desc: *order}
            - &pipeline {pkg: github.com/svcc-dev/svcc/compiler/internal/pipeline, desc: *order}
            - &traffic {pkg: github.com/svcc-dev/svcc/compiler/internal/traffic, desc: *order}
            - &build {pkg: github.com/svcc-dev/svcc/compiler/internal/build, desc: *order}
            - &diff {pkg: github.com/svcc-dev/svcc/compiler/internal/diff, desc: *order}
            - &importer {pkg: github.com/svcc-dev/svcc/compiler/internal/importer, desc: *order}
            - &explain {pkg: github.com/svcc-dev/svcc/compiler/internal/explain, desc: *order}
        config:
          files: ["${base-path}/compiler/internal/config/**", "!$test"]
          deny: [*source, *roots, *layout, *lower, *graph, *check, *findings, *kusion, *unused, *pipeline, *traffic, *build, *diff, *importer, *explain]
        source:
          files: ["${base-path}/compiler/internal/source/**", "!$test"]
          deny: [*roots, *layout, *lower, *graph, *check, *findings, *kusion, *unused, *pipeline, *traffic, *build, *diff, *importer, *explain]
        roots:
          files: ["${base-path}/compiler/internal/roots/**", "!$test"]
          deny: [*layout, *lower, *graph, *check, *findings, *kusion, *unused, *pipeline, *traffic, *build, *diff, *importer, *explain]
        layout:
          files: ["${base-path}/compiler/internal/layout/**", "!$test"]
          deny: [*lower, *graph, *check, *findings, *kusion, *unused, *pipeline, *traffic, *build, *diff, *importer, *explain]
        lower:
          files: ["${base-path}/compiler/internal/lower/**", "!$test"]
          deny: [*graph, *check, *findings, *kusion, *unused, *pipeline, *traffic, *build, *diff, *importer, *explain]
        graph:
          files: ["${base-path}/compiler/internal/graph/**", "!$test"]
          deny: [*check, *findings, *kusion, *unused, *pipeline, *traffic, *build, *diff, *importer, *explain]
        check:
          files: ["${base-path}/compiler/internal/check/**", "!$test"]
          deny: [*findings, *kusion, *unused, *pipeline, *traffic, *build, *diff, *importer, *explain]
        findings:
          files: ["${base-path}/compiler/internal/findings/**", "!$test"]
          deny: [*kusion, *unused, *pipeline, *traffic, *build, *diff, *importer, *explain]
        kusion:
          files: ["${base-path}/compiler/internal/kusion/**", "!$test"]
          deny: [*unused, *pipeline, *traffic, *build, *diff, *importer, *explain]
        unused:
          files: ["${base-path}/compiler/internal/unused/**", "!$test"]
          deny: [*pipeline, *traffic, *build, *diff, *importer, *explain]
        pipeline:
          files: ["${base-path}/compiler/internal/pipeline/**", "!$test"]
          deny: [*traffic, *build, *diff, *importer, *explain]
        traffic:
          files: ["${base-path}/compiler/internal/traffic/**", "!$test"]
          deny: [*build, *diff, *importer, *explain]
        compiler-front:
          files: ["${base-path}/compiler/internal/**", "!$test"]
          deny:
            - {pkg: github.com/svcc-dev/svcc/compiler$, desc: "the front imports its packages, not the reverse"}
        kcl-go:
          files: ["$all", "!${base-path}/kcl/**", "!${base-path}/bench/**", "!${base-path}/testdata/**"]
          deny:
            - {pkg: kcl-lang.io, desc: only kcl/ imports kcl-go}
        network:
          files: ["$all", "!${base-path}/{kcl,compiler}/internal/fetch/**"]
          deny:
            - {pkg: github.com/svcc-dev/svcc/internal/download, desc: only svcc fetch uses the network}
        cel-go:
          files: ["$all", "!${base-path}/compiler/internal/check/**"]
          deny:
            - {pkg: github.com/google/cel-go, desc: only the check stage imports cel-go}

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
