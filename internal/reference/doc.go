// Package reference keeps docs/commands.md and docs/configuration.md true to the declarations
// that the server runs on. It is all tests: they fail if a page is stale, and "make docs" runs
// them with -update to rewrite the pages. They also check that each spec agrees with itself.
package reference
