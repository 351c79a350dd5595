# `make bench` runs every bench/*.sh in turn; `make bench PARTS="frames compare"` runs some.

PARTS ?= $(basename $(notdir $(wildcard bench/*.sh)))

.PHONY: bench bench-programs

bench:
	@scripts/install-packages.sh build bench
	@$(MAKE) --no-print-directory -s -j$(JOBS) all bench-programs
	@for part in $(PARTS); do echo "== $$part"; bench/$$part.sh || exit; echo; done

bench-programs: $(BUILD)/bench/make_scenes $(BUILD)/bench/plain_gl

$(BUILD)/bench/make_scenes: $(call objects_of,bench/scenes.c bench/shapes.c)
$(BUILD)/bench/plain_gl: LDLIBS += -lstb
$(BUILD)/bench/%: $(BUILD)/obj/bench/%.o $(BUILD)/libdrawcheck.a
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS)
