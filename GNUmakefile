# Every target gets the programs that it needs, into .tools.

VERSION := 0.1.0
TOOL := go run ./internal/dev/cmd/tool
# The tests build the provider themselves, which Go's test cache can't see.
TEST := go test -count=1 -timeout=30m
# The packages whose tests drive a CLI. The slowest is first, so that the others run beside it.
ACCEPTANCE := ./internal/acceptance ./internal/acceptance/advice ./internal/acceptance/migration ./internal/provider ./internal/dev/cmd/install
# These often wait for moto, which works on one core, so more run at once than there are cores.
AWS := -tags=integration -parallel=4 ./internal/acceptance/aws

.PHONY: test-unit test test-all test-clis test-aws test-postgres test-release demo install lint docs bench fuzz namespace

# The tests that need no CLI.
test-unit:
	go test -short $$(go list ./... | grep -v -e /acceptance -e /cmd/demo -e /cmd/install)

test:
	$(TEST) ./...

# What `test` leaves out: older Terraform, OpenTofu, the AWS provider, PostgreSQL and a release.
test-all: test-clis test-aws test-postgres test-release

test-clis:
	KEYED_CLI=terraform-1.5.7 $(TEST) $(ACCEPTANCE)
	KEYED_CLI=terraform-1.8.5 $(TEST) $(ACCEPTANCE)
	KEYED_CLI=opentofu-1.11.5 $(TEST) $(ACCEPTANCE)

test-aws:
	KEYED_CLI=terraform-1.15.5 $(TEST) $(AWS)
	KEYED_CLI=opentofu-1.11.5 $(TEST) $(AWS)
	KEYED_CLI=terraform-1.5.7 $(TEST) $(AWS) -run=TestVersionChurn

test-postgres:
	KEYED_CLI=terraform-1.15.5 $(TEST) -tags=integration ./internal/acceptance/postgres
	KEYED_CLI=opentofu-1.11.5 $(TEST) -tags=integration ./internal/acceptance/postgres

test-release:
	$(TEST) -tags=integration ./internal/acceptance/release

# The demo writes only inside the checkout, so it has Go caches of its own.
# Modules that you have already downloaded are copied, not fetched again.
demo:
	@echo 'Building. The first run takes a minute or two.'
	@GOPROXY="file://$$(go env GOMODCACHE)/cache/download,$$(go env GOPROXY)" GOFLAGS="$$(go env GOFLAGS) -modcacherw" \
		GOMODCACHE="$(CURDIR)/.tools/go/mod" GOCACHE="$(CURDIR)/.tools/go/build" go run ./internal/dev/cmd/demo

install:
	go run ./internal/dev/cmd/install $(VERSION)

# golangci-lint's cache holds paths, so one that is shared with a checkout which has
# since been deleted gives false findings.
lint:
	go build ./...
	go vet -tags=integration ./...
	go mod tidy -diff
	GOLANGCI_LINT_CACHE="$(CURDIR)/.tools/lint-cache" $(TOOL) golangci-lint run
	$(TOOL) actionlint
	go run ./internal/dev/cmd/docs -check

docs:
	go run ./internal/dev/cmd/docs

bench:
	go run ./internal/dev/cmd/bench
	go test -p=1 -run='^$$' -bench=. -benchtime=10x ./internal/dev/testkit ./internal/core/collection ./internal/core/csvtable ./internal/core/allocate ./internal/core/guard ./internal/core/order ./internal/core/rollout ./internal/commands/analysis/cycle ./internal/commands/cli
	go test -run='^$$' -bench=. -benchtime=1x ./internal/acceptance/migration

FUZZ := go test -run='^$$' -fuzz=. -fuzztime=3m -fuzzminimizetime=1s
fuzz:
	$(FUZZ) ./internal/core/collection
	$(FUZZ) ./internal/core/csvtable

# Renames the provider's source address and its Go module, everywhere.
namespace:
	@test -n '$(NAMESPACE)' || { echo 'Usage: make namespace NAMESPACE=yours' >&2; exit 1; }
	old=$$(go list -m | cut -d/ -f2) && git grep -lzF "$$old/" | \
		xargs -0 perl -pi -e "s{\b\Q$$old\E/(?=keyed|terraform-provider-keyed)}{$(NAMESPACE)/}g"
