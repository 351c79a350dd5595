make test-sanitized
