make format-check tidy
