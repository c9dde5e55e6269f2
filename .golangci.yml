version: "2"

run:
  build-tags: [integration]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forcetypeassert
    - gocritic
    - intrange
    - modernize
    - nilerr
    - nolintlint
    - predeclared
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        core:
          files: ["**/internal/**", "!**/internal/provider/**", "!**/internal/commands/cli/**", "!**/internal/commands/terraform/run/**", "!**/internal/dev/**", "!$test"]
          deny:
            - { pkg: github.com/hashicorp/terraform-plugin, desc: only provider speaks to Terraform }
            - { pkg: os, desc: the core does no I/O }
            - { pkg: net/http, desc: the core does no I/O }
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/terraformproviderkeyed/terraform-provider-keyed]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
