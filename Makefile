SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c

SIZE ?= quick
ONLY ?=
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)

# Test binaries link faster without debug information. No result is cached, since Go cannot see that a black-box test
# depends on the binary.
GO_TEST := go test -ldflags=-w -timeout 45m -count=1
LINT_VERSION := 2.12.2
GOLANGCI_LINT := $(or $(shell command -v golangci-lint),.cache/golangci-lint-$(LINT_VERSION)/bin/golangci-lint)
NODE_PROJECTS := dashboard e2e/browser

# Runs a command against the servers in HOPTRAIL_MYSQL and the like, or else against those of `make services`.
WITH_SERVICES := scripts/with-services.sh

.PHONY: build test test-race test-cluster test-browser test-tools test-release lint generate bench services services-stop dist record-release

build:
	go build -ldflags '-X main.version=$(VERSION)' -o hoptrail ./cmd/hoptrail

test: dashboard/node_modules
	$(GO_TEST) ./... ./e2e/...
	npm --prefix dashboard test

# The black-box tests are left out, since the detector would watch them and not the binary that they start.
test-race:
	$(GO_TEST) -race ./...

# One package at a time, so that the fault tests have the processors to themselves.
test-cluster:
	$(WITH_SERVICES) $(GO_TEST) -p 1 -tags cluster \
		$$(git grep -l '^//go:build.*cluster' -- '*_test.go' | xargs -n1 dirname | sort -u | sed 's|^|./|')

test-browser: e2e/browser/node_modules
	scripts/install-chromium.sh
	npm --prefix e2e/browser test

test-tools:
	scripts/install-libreoffice.sh
	$(GO_TEST) -tags tools ./e2e/tools

test-release:
	scripts/install-arm64-tools.sh
	$(GO_TEST) -tags release ./e2e/release

lint: $(GOLANGCI_LINT) $(NODE_PROJECTS:=/node_modules)
	$(GOLANGCI_LINT) run ./... ./e2e/...
	for project in $(NODE_PROJECTS); do npm --prefix $$project run lint; npm --prefix $$project run typecheck; done

# Rewrites the committed files that are made from others.
generate: dashboard/node_modules
	npm --prefix dashboard run generate
	npm --prefix dashboard run build
	$(GO_TEST) ./cmd/hoptrail -run TestTheSettingsReference -update

bench:
	$(WITH_SERVICES) go run ./e2e/bench -size $(SIZE) -only '$(ONLY)'

services:
	go run ./e2e/services/cmd start

services-stop:
	go run ./e2e/services/cmd stop

dist:
	scripts/dist.sh '$(VERSION)'

# Holds later changes to a release. RELEASE is its checkout, in which `make build` has been run.
record-release:
	@test -n '$(RELEASE)' -a -n '$(NAME)' || { echo 'usage: make record-release RELEASE=folder NAME=version' >&2; exit 1; }
	$(GO_TEST) ./e2e/surface -release '$(abspath $(RELEASE))'
	$(WITH_SERVICES) $(GO_TEST) -tags cluster ./e2e/upgrade -run TestRecordFixtures -release '$(abspath $(RELEASE))' -name '$(NAME)'

%/node_modules: %/package-lock.json
	npm --prefix $* ci --no-audit --no-fund
	touch $@

.cache/golangci-lint-%/bin/golangci-lint:
	micromamba create --quiet --yes --prefix $(CURDIR)/.cache/golangci-lint-$* --override-channels --channel conda-forge golangci-lint=$*
