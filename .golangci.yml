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
      # These are the directions under "Layout" in .github/CONTRIBUTING.md. A package is
      # matched by its prefix, and a longer "allow" outweighs a "deny".
      rules:
        core:
          files: ["**/internal/core/**"]
          deny:
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/provider, desc: the core stands below both halves }
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands, desc: the core stands below both halves }
        provider:
          files: ["**/internal/provider/**"]
          deny:
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands, desc: the halves share only the core }
        commands:
          files: ["**/internal/commands/**"]
          deny:
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/provider, desc: the halves share only the core }
        workflow:
          files: ["**/internal/commands/workflow/**"]
          deny:
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/cli, desc: a workflow knows no flags and no output }
            - { pkg: github.com/spf13, desc: a workflow knows no flags and no output }
        rewrite:
          files: ["**/internal/commands/rewrite/**"]
          list-mode: lax
          allow:
            - github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite
            - github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/analysis/position
            - github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform
          deny:
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands, desc: rewrite stands on the models and on analysis/position }
        analysis:
          files: ["**/internal/commands/analysis/**"]
          deny:
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/cli, desc: an analysis stands on the models and on other analyses }
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/workflow, desc: an analysis stands on the models and on other analyses }
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/rewrite, desc: "rewrite stands on the analyses, not they on it" }
        models:
          files: ["**/internal/commands/terraform/**"]
          list-mode: lax
          allow:
            - github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform
          deny:
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands, desc: a model stands only on other models and on the core }
        one-plan-model:
          files: ["**/internal/commands/**", "!**/internal/commands/terraform/plan/**", "!$test"]
          deny:
            - { pkg: github.com/hashicorp/terraform-json, desc: read plans through terraform/plan }
        no-io:
          files: ["**/internal/core/**", "**/internal/commands/**", "!**/internal/commands/cli/**", "!**/internal/commands/terraform/run/**", "!$test"]
          deny:
            - { pkg: os, desc: this package does no I/O of its own }
            - { pkg: io/ioutil, desc: this package does no I/O of its own }
            - { pkg: log, desc: this package does no I/O of its own }
            - { pkg: net$, desc: this package does no I/O of its own }
            - { pkg: net/http, desc: this package does no I/O of its own }
            - { pkg: syscall, desc: this package does no I/O of its own }
        no-io-through-run:
          files: ["**/internal/commands/**", "!**/internal/commands/cli/**", "!**/internal/commands/workflow/**", "!$test"]
          deny:
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/run, desc: this package does no I/O }
        programs:
          files: ["!**/internal/commands/terraform/run/**", "!**/internal/dev/**", "!**/internal/acceptance/**", "!$test"]
          deny:
            - { pkg: os/exec, desc: only terraform/run starts a program }
            - { pkg: github.com/hashicorp/terraform-exec, desc: only terraform/run starts a program }
        plugin-libraries:
          files: ["!**/internal/provider/**", "!**/internal/dev/**", "!**/internal/acceptance/**", "!$test"]
          deny:
            - { pkg: github.com/hashicorp/terraform-plugin, desc: only provider speaks the plugin protocol }
            - { pkg: github.com/hashicorp/go-plugin, desc: only provider speaks the plugin protocol }
        product:
          files: ["!**/internal/dev/**", "!**/internal/acceptance/**", "!$test"]
          deny:
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev, desc: the product holds no test code }
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/acceptance, desc: the product holds no test code }
            - { pkg: github.com/terraformproviderkeyed/terraform-provider-keyed/internal/commands/terraform/plan/plantest, desc: the product holds no test code }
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
