# write_colors takes vectors, so its test calls it through a file that is compiled for each set.
$(BUILD)/libtestsupport.a: $(foreach isa,$(ISAS),$(BUILD)/obj/tests/ref/blend_rows.$(isa).o)
