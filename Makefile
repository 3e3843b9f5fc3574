# Shortcuts over CMake that also install missing Debian or Ubuntu packages. See docs/building.md.
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
SOURCES ?= build/library-sources
GROUPS =
VERSION = $(shell sed -n 's/.*define SINEW_VERSION "\(.*\)"/\1/p' include/sinew/core.h)

# $(call configure,GROUPS) installs the groups of scripts/packages.txt. Only a new build folder gets Ninja.
define configure
@scripts/need $(1) $(GROUPS)
@if command -v ninja >/dev/null; then export CMAKE_GENERATOR="$${CMAKE_GENERATOR:-Ninja}"; fi; \
	cmake -S . -B "$(BUILD)" --log-level=WARNING $(CMAKE_FLAGS)
endef

.PHONY: all demo web windows arm64 test sanitize fuzzers package deb archive clean
.NOTPARALLEL:

all:
	$(call configure,build)
	@cmake --build "$(BUILD)" --parallel $(JOBS)

demo:
	$(call configure,build demo)
	@cmake --build "$(BUILD)" --parallel $(JOBS) --target sinew-installed sinew-models
	@scripts/demo "$(BUILD)"

web:
	$(call configure,build demo web)
	@cmake --build "$(BUILD)" --parallel $(JOBS) --target sinew-web

# The command for another platform.
windows: BUILD = build-windows
windows: TOOLCHAIN = mingw64
arm64: BUILD = build-arm64
arm64: TOOLCHAIN = aarch64
windows arm64: override CMAKE_FLAGS += --no-warn-unused-cli -DCMAKE_TOOLCHAIN_FILE=cmake/toolchains/$(TOOLCHAIN).cmake \
	-DSINEW_RUNTIME_ONLY=OFF -DSINEW_BUILD_TESTS=OFF -DSINEW_INSTALL=OFF -DSINEW_LIBRARY_SOURCES="$(abspath $(SOURCES))"
windows arm64:
	@scripts/need build demo $@
	@scripts/fetch-sources "$(SOURCES)"
	$(call configure,build)
	@cmake --build "$(BUILD)" --parallel $(JOBS) --target sinew-command

test: override CMAKE_FLAGS += -DSINEW_BUILD_TESTS=ON
test:
	$(call configure,build demo test window)
	@cmake --build "$(BUILD)" --parallel $(JOBS)
	@cd "$(BUILD)" && ctest --parallel $(JOBS) --output-on-failure --no-tests=error

# One build serves both.
sanitize fuzzers: BUILD = build-sanitize
sanitize fuzzers: export CC = clang
sanitize fuzzers: export CXX = clang++
sanitize fuzzers: export UBSAN_OPTIONS = print_stacktrace=1
sanitize fuzzers: override CMAKE_FLAGS += -DCMAKE_BUILD_TYPE=Debug -DSINEW_SANITIZE=ON -DSINEW_FUZZ=ON
sanitize fuzzers: GROUPS = fuzz

sanitize: test

fuzzers:
	$(call configure,build)
	@cmake --build "$(BUILD)" --parallel $(JOBS) --target fuzzers

package: deb archive

deb:
	$(call configure,build demo package)
	@cmake --build "$(BUILD)" --parallel $(JOBS) --target sinew-installed
	@cd "$(BUILD)" && cpack

# Of the last commit.
archive:
	@mkdir -p "$(BUILD)"
	git archive --prefix=sinew-$(VERSION)/ -o "$(BUILD)/sinew-$(VERSION).tar.gz" HEAD

clean:
	cmake --build "$(BUILD)" --target clean
