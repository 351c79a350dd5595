# The report's page is built into the program.
$(BUILD)/obj/results/report/html.o: $(wildcard results/report/page/*)

# Their loops over pixels are worth vectorizing.
$(call objects_of, compare/diff.c compare/diff_picture.c base/png_write.c): ALL_CFLAGS += -O3
