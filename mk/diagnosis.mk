# `make diagnoses` measures the diagnosis on five drivers, and prints docs/mistakes.md's table.

WORLDS ?= 4

.PHONY: diagnoses

diagnoses: $(BUILD)/diagnoses
	@scripts/diagnoses.sh $< $(WORLDS) $(DRIVERS)

$(BUILD)/diagnoses: $(call objects_of,$(wildcard tests/diagnosis/*.c)) $(ARCHIVES)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)
