make format-check tidy
scripts/check-includes.sh
