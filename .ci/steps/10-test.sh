# The README's two commands, with warnings as errors.
make test WERROR=-Werror
make run
