// Package interop tests the miniredisd program with real clients. It is a module of its own so
// that those clients stay out of a user's build.
//
//	go test -count=1 ./...                          against miniredisd, built from this tree
//	INTEROP_SERVER=redis go test -count=1 ./...     the same scenarios against real Redis
//
// The scenarios for Java, Node and Python are in folders of those names. A Go test starts their
// servers and their own test runners, after the Makefile here has installed their libraries.
//
// The test cache cannot see the server's source, hence -count=1.
package interop
