# The shaders' one source is embedded.
$(BUILD)/obj/gl/shader_source.o: gl/shader.glsl

# Sanitized tests answer for our leaks, not a driver's.
export LSAN_OPTIONS ?= suppressions=$(CURDIR)/tests/gl/driver-leaks.txt:print_suppressions=0
