//go:build linux

package main

func messagingRows() []row { return nil }

func messagingTargets() []target { return nil }
