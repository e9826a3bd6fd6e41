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
    # Imports run one way: models <- kcl <- compiler <- plugins <- cmd.
    depguard:
      rules:
        models:
          files: ["${base-path}/models/**"]
          list-mode: lax
          allow: [github.com/svcc-dev/svcc/models]
          deny:
            - {pkg: github.com/svcc-dev/svcc, desc: models imports nothing else of svcc}
        kcl:
          files: ["${base-path}/kcl/**"]
          list-mode: lax
          allow: [github.com/svcc-dev/svcc/models, github.com/svcc-dev/svcc/kcl]
          deny:
            - {pkg: github.com/svcc-dev/svcc, desc: kcl imports only models}
        compiler:
          files: ["${base-path}/compiler/**"]
          deny:
            - {pkg: github.com/svcc-dev/svcc/plugins, desc: "plugins import the compiler, not the reverse"}
        plugins:
          files: ["${base-path}/plugins/**", "!$test"]
          deny:
            - {pkg: github.com/svcc-dev/svcc/kcl, desc: plugins import only compiler and models}
        stages:
          files: ["${base-path}/compiler/internal/**", "!${base-path}/compiler/internal/check/**", "!$test"]
          list-mode: lax
          allow: [github.com/svcc-dev/svcc/compiler/internal/shape, github.com/svcc-dev/svcc/compiler/internal/read/terraform]
          deny:
            - {pkg: github.com/svcc-dev/svcc/compiler, desc: stages do not import each other}
        check:
          files: ["${base-path}/compiler/internal/check/**", "!$test"]
          list-mode: lax
          allow: [github.com/svcc-dev/svcc/compiler/internal/shape, github.com/svcc-dev/svcc/compiler/internal/check]
          deny:
            - {pkg: github.com/svcc-dev/svcc/compiler, desc: stages do not import each other}
        kcl-go:
          files: ["$all", "!${base-path}/kcl/**", "!${base-path}/bench/**", "!${base-path}/testdata/**"]
          deny:
            - {pkg: kcl-lang.io, desc: only kcl/ imports kcl-go}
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
