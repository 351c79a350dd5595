# Needs an installed drawcheck, cmocka, and the GL and EGL headers.

test: test_renderer
	./test_renderer

test_renderer: test_renderer.c renderer.c renderer.h
	$(CC) $(CFLAGS) -o $@ $(filter %.c,$^) $$(pkg-config --cflags --libs drawcheck cmocka egl gl)

.PHONY: test
