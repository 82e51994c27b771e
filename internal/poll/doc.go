// Package poll is the system calls of the event loop: epoll, sockets that never block, and TLS over
// those. The loop exists only on Linux.
//
// It bypasses package net, which parks a goroutine for each connection and wakes them one by one.
// The net_ files hold what both transports need of a socket and package net does not offer.
package poll
