// Package poll is the system calls of the event loop: epoll, and sockets that never block. The loop
// exists only on Linux.
//
// It bypasses package net, which parks a goroutine for each connection and wakes them one by one.
package poll
