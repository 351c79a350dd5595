# The shaders' one source is embedded.
$(BUILD)/obj/gl/shader_source.o: gl/shader.glsl
