# Shortcuts over CMake that also install missing Debian or Ubuntu packages. See docs/building.md.
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=

# $(call configure,GROUPS) installs the groups of scripts/packages.txt. Only a new build folder gets Ninja.
define configure
@scripts/need $(1)
@if command -v ninja >/dev/null; then export CMAKE_GENERATOR="$${CMAKE_GENERATOR:-Ninja}"; fi; \
	cmake -S . -B "$(BUILD)" --log-level=WARNING $(CMAKE_FLAGS)
endef

.PHONY: all demo test clean
.NOTPARALLEL:

all:
	$(call configure,build)
	@cmake --build "$(BUILD)" --parallel $(JOBS)

demo:
	$(call configure,build demo)
	@cmake --build "$(BUILD)" --parallel $(JOBS) --target sinew-command sinew-models
	@scripts/demo "$(BUILD)"

test: override CMAKE_FLAGS += -DSINEW_BUILD_TESTS=ON
test:
	$(call configure,build demo test window)
	@cmake --build "$(BUILD)" --parallel $(JOBS)
	@cd "$(BUILD)" && ctest --parallel $(JOBS) --output-on-failure --no-tests=error

clean:
	cmake --build "$(BUILD)" --target clean
