# The library that fixes a watched program's clock and seeds, and the programs that test goldens.

CLOCK_FILES := libdrawcheck-clock.so page-clock/manifest.json page-clock/clock.js

all: $(CLOCK_FILES:%=$(BUILD)/%)

# A cancelled thread unwinds through the stand-ins.
$(BUILD)/libdrawcheck-clock.so: $(wildcard capture/clock/*.[ch]) capture/shared/clock.h
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(PLAIN_CFLAGS) -fasynchronous-unwind-tables $(PLAIN_LDFLAGS) -shared \
	    -Wl,-z,defs,-z,nodelete -o $@ $(filter %.c,$^) -ldl

$(BUILD)/page-clock/%: capture/clock/page/%
	@install -Dm644 $< $@

$(WATCHED)/timed: $(wildcard tests/capture/programs/timed*.[ch] tests/capture/programs/stage.[ch])
	$(link_program) -lEGL -lGL $(CXX_LIBS)
check-capture/clock: $(WATCHED)/timed

.PHONY: orchard
orchard: $(BUILD)/orchard
$(BUILD)/orchard: $(wildcard tests/capture/orchard/*.[ch] tests/capture/programs/stage.[ch])
	$(link_program) -lEGL -lGL -lm
